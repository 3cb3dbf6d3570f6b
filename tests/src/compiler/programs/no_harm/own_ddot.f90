! Has BLAS's name, but adds over all ranks, as is done to make a serial solver parallel.
real(8) function ddot(n, x, x_step, y, y_step)
  implicit none
  include 'mpif.h'
  integer :: n, x_step, y_step, error
  real(8) :: x(x_step, n), y(y_step, n), part
  part = sum(x(1, :) * y(1, :))
  call mpi_allreduce(part, ddot, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
end function
