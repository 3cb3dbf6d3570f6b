! As treated.c, for Fortran.
subroutine by_library(a, n)
  implicit none
  integer :: n
  real(8) :: a(n, n)
  call take(sum(a, dim=n / 2))  ! left alone: Fortran's library makes this sum
end subroutine

! One variable is first a row, and then a long sum.
subroutine reused(y, start, at, a, x, n)
  implicit none
  integer :: n, start(n + 1), at(*), i, k
  real(8) :: y(n), a(*), x(n), s
  do i = 1, n
    s = 0
    do k = start(i), start(i + 1) - 1
      s = s + a(k) * x(at(k))  ! two words: a row of a sparse matrix
    end do
    y(i) = s
  end do
  s = 0
  do i = 1, n
    s = s + x(i) * y(i)  ! followed: a loop's sum
  end do
  call hand_on(s)
end subroutine
