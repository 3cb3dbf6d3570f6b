! One rank computes each element, and a reduction of zeros gathers them. A single rank skips it.
subroutine global_sum(x, n)
  implicit none
  include 'mpif.h'
  integer :: n, error
  real(8) :: x(n)
  call mpi_allreduce(mpi_in_place, x, n, mpi_double_precision, mpi_sum, mpi_comm_world, error)
end subroutine

subroutine own_elements(x, n, terms, rank, ranks)
  implicit none
  integer :: n, terms, rank, ranks, i, j
  real(8) :: x(n), s
  x = 0
  do i = rank + 1, n, ranks
    s = 0
    do j = 1, terms
      s = s + sin(0.37d0 * i * j)
    end do
    x(i) = s
  end do
end subroutine

program main
  implicit none
  include 'mpif.h'
  integer :: rank, ranks, error
  integer, volatile :: terms = 500
  real(8) :: x(24)
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_comm_size(mpi_comm_world, ranks, error)
  call own_elements(x, size(x), terms, rank, ranks)
  if (ranks > 1) call global_sum(x, size(x))
  if (rank == 0) print '("element", es26.17e3)', x
  call mpi_finalize(error)
end program
