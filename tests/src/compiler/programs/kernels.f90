! Compiled apart from their callers.
module kernels
  implicit none
  real(8) :: module_total
contains
  subroutine add_squares(x, n, total)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8), intent(inout) :: total
    integer :: i
    do i = 1, n
      total = total + x(i) * x(i)
    end do
  end subroutine

  pure real(8) function sum_of(x)
    real(8), intent(in) :: x(:)
    sum_of = sum(x)
  end function

  subroutine add_one(term)
    real(8), intent(in) :: term
    module_total = module_total + term
  end subroutine

  subroutine threaded_sums(x, total, squares)
    real(8), intent(in) :: x(:)
    real(8), intent(out) :: total, squares
    integer :: i
    total = 0
    squares = 0
    !$omp parallel do reduction(+:total, squares)
    do i = 1, size(x)
      total = total + x(i)
      squares = squares + x(i)**2
    end do
  end subroutine
end module
