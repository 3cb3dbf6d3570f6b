! As overwritten.c, for Fortran's array assignments. It needs no MPI module, which fits one compiler.
program overwritten
  implicit none
  include 'mpif.h'
  real(8), volatile :: equal
  real(8) :: terms(3), equals(67), fixed(67)
  real(8), allocatable :: a(:)
  integer, volatile :: n = 3
  integer :: rank, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  equal = merge(1, -1, rank == 0)
  terms = [equal, merge(2d0**(-60), 0d0, rank == 0), 0d0]
  equals = equal
  allocate (a(67))

  call fill(a); call reduce('kept_untouched', a(7))
  call fill(a); a(2::2) = equal; call reduce('kept_beside_section', a(7))
  call fill(a); a = equal; call reduce('scalar', a(7))
  call fill(a); a = equals; call reduce('array', a(7))
  call fill(fixed); fixed = equals; call reduce('fixed_array', fixed(7))
  call fill(a); a(1::n) = equals(1::n); call reduce('section', a(7))
  call fill(a); a(67:1:-1) = equals; call reduce('backward', a(7))
  call fill(a); where (equals < 2) a = equals; call reduce('masked', a(7))
  call fill(a); a = transfer(transfer(equals, [0_8]), a); call reduce('transferred', a(7))
  call fill(a); deallocate (a); allocate (a, source=equals); call reduce('allocated', a(7))
  call MPI_Finalize(error)

contains

  subroutine fill(array)
    real(8) :: array(67)
    integer :: i
    do i = 1, 67
      call put_sum(array(i), terms, n)
    end do
  end

  subroutine reduce(name, part)
    character(*) :: name
    real(8) :: part, total
    call MPI_Allreduce(part, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
    if (rank == 0) print '(a, es26.17)', name, total
  end
end
