! gfortran saves the rounding mode at the start of a routine that uses ieee_arithmetic, and brings it
! back at the end. Prints whether the program then rounds up, and a number that must not.
program ieee_routine
  use mpi
  implicit none
  integer :: error
  real(8), volatile :: tiny = 1d-30

  call start
  print '(l1, f4.1)', 1 + tiny > 1, 0.11d0
  call mpi_finalize(error)
contains
  subroutine start
    use ieee_arithmetic
    real(8) :: total
    call mpi_init(error)
    call mpi_allreduce(tiny, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
    if (ieee_is_nan(total)) stop 1
  end subroutine
end program
