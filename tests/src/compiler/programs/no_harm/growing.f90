! Totals grow across a checkpoint, and are reduced at the end. With an argument, this restarts.
! Printing one does not end its sum.
program growing
  use mpi
  implicit none
  real(8) :: lost, several(2), printed, all(3)
  integer :: error

  call mpi_init(error)
  lost = 0
  several = 0
  printed = 0
  open (10, file='checkpoint', form='unformatted')
  if (command_argument_count() == 0) then
    call add_to_each(2d0**60)
    call add_to_each(1d0)
    write (10) lost, several
  else
    read (10) lost, several
    call add(printed, 2d0**60)
    call add(printed, 1d0)
  end if
  open (11, file='log')
  write (11, *) printed
  call add_to_each(2d0)
  call add_to_each(-2d0**60)
  all = [lost, several(2), printed]
  call mpi_allreduce(mpi_in_place, all, 3, mpi_real8, mpi_sum, mpi_comm_world, error)
  print '(3(i0, :, 1x))', nint(all)
  call mpi_finalize(error)
contains
  subroutine add_to_each(term)
    real(8), intent(in) :: term
    call add(lost, term)
    call add(several(2), term)
    call add(printed, term)
  end subroutine

  subroutine add(total, term)
    real(8), intent(inout) :: total
    real(8), intent(in) :: term
    total = total + term
  end subroutine
end program
