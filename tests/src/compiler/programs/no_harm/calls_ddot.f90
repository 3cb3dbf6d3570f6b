! Prints the result of ddot, and what a reduction makes of that.
program calls_ddot
  implicit none
  include 'mpif.h'
  real(8), external :: ddot
  real(8) :: x(7) = 2, product, again
  integer :: rank, error
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  product = ddot(size(x), x, 1, x, 1)
  call mpi_allreduce(product, again, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
  if (rank == 0) print '(i0, 1x, i0)', nint(product), nint(again)
  call mpi_finalize(error)
end program
