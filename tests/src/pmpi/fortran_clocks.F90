! Prints each clock's reading, and how far it moves in many more.
program fortran_clocks
#ifdef BINDING_mpi_f08
  use mpi_f08
#else
  use mpi
#endif
  implicit none
  integer :: error, i, counts(2)
  real(8) :: timer(2), cpu(2)

  call mpi_init(error)
  timer(1) = mpi_wtime()
  call system_clock(counts(1))
  call cpu_time(cpu(1))
  do i = 1, 1000
    timer(2) = mpi_wtime()
    call system_clock(counts(2))
    call cpu_time(cpu(2))
  end do
  print *, 'mpi_wtime', timer(1), timer(2) - timer(1)
  print *, 'system_clock', counts(1), counts(2) - counts(1)
  print *, 'cpu_time', cpu(1), cpu(2) - cpu(1)
  call mpi_finalize(error)
end program
