! Many ways in which a Fortran program's sum can reach MPI.
program routes
  use mpi
  use kernels
  implicit none
  integer, parameter :: terms = 5003
  real(8), external :: ddot
  real(8) :: all_terms(terms), total, squares, tile, pair(2)
  real(8), allocatable :: x(:)
  real(4) :: narrow
  integer :: rank, ranks, error, n, i

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_comm_size(mpi_comm_world, ranks, error)
  open (10, file='terms.bin', access='stream', action='read')
  read (10) all_terms
  allocate (x, source=all_terms(terms * rank / ranks + 1:terms * (rank + 1) / ranks))
  n = size(x)

  call reduce('sum sum', sum(x))
  call reduce('masked positive', sum(x, mask=x > 0))
  call reduce('dot_product squares', dot_product(x, x))
  call reduce('pure_function sum', sum_of(x))
  call reduce('ddot exact_squares', ddot(n, x, 1, x, 1))

  total = 0
  do i = 0, 4
    tile = 0
    call add_squares(x(n * i / 5 + 1:), n * (i + 1) / 5 - n * i / 5, tile)
    total = total + tile
  end do
  call reduce('tiles squares', total)

  module_total = 0
  do i = 1, n
    call add_one(x(i))
  end do
  call reduce('module_variable sum', module_total)

  call threaded_sums(x, total, squares)
  pair = [total, squares]
  call mpi_allreduce(mpi_in_place, pair, 2, mpi_double_precision, mpi_sum, mpi_comm_world, error)
  if (rank == 0) print '(a, es26.17e3)', 'packed sum', pair(1), 'threads squares', pair(2)

  narrow = sum(real(x, 4))
  call mpi_allreduce(mpi_in_place, narrow, 1, mpi_real, mpi_sum, mpi_comm_world, error)
  if (rank == 0) print '(a, es26.17e3)', 'real float:floats', real(narrow, 8)
  deallocate (x)
  call mpi_finalize(error)
contains
  subroutine reduce(label, part)
    character(*), intent(in) :: label
    real(8), intent(in) :: part
    real(8) :: whole
    call mpi_allreduce(part, whole, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
    if (rank == 0) print '(a, es26.17e3)', label, whole
  end subroutine
end program
