program main
  use iso_c_binding
  use mpi
  implicit none
  interface
    real(c_double) function sum_in_c() bind(c)
      import
    end function
    real(c_double) function sum_in_fortran() bind(c)
      import
    end function
  end interface
  real(c_double) :: first, second
  integer :: error
  call MPI_Init(error)
  first = sum_in_c()
  second = sum_in_fortran()
  print '(2es25.16)', first, second
  call MPI_Finalize(error)
end program
