function sum_in_fortran() result(total) bind(c)
  use iso_c_binding
  use mpi
  implicit none
  real(c_double) :: total, mine
  integer :: rank, ranks, i, error
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  mine = 0
  do i = rank + 1, 100000, ranks
    mine = mine + 1d0 / i
  end do
  call MPI_Allreduce(mine, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
end function
