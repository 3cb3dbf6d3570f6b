! Sums of very large and very small normal numbers. None of them raises a flag but inexact.
program trapping
  implicit none
  real(8), parameter :: scales(5) = [1d0, 1d-150, 1d-303, 1d150, 1d304]
  real(8) :: x(2500)
  real(4) :: y(2500)
  integer :: i, k, n

  do k = 1, size(scales)
    do n = 4, size(x), 832
      x(:n) = [(scales(k) * (2 + 1 / (i + 0.3d0)), i = 1, n)]
      call show('scaled', sum(x(:n)) * 0.5d0 + sum(x(:n:2)))
    end do
  end do
  x = [(1.1d0 * 2d0**(mod(i * 37, 2000) - 1000), i = 1, size(x))]
  y = [(1.1 * 2.0**(mod(i * 37, 230) - 120), i = 1, size(y))]
  call show('spread', sum(x))
  call show('spread', dble(sum(y)))
  stop  ! which reports the flags that are set
contains
  subroutine show(label, value)
    character(*), intent(in) :: label
    real(8), intent(in) :: value
    print '(a, es26.17e3)', label, value
  end subroutine
end program
