! Prints, on the last of three ranks, persistent sums of 1, 1e16 and -1e16, completed in every way.
program persistent
#if defined(BINDING_mpi_f08)
  use mpi_f08
#ifndef REDSCOPE_HAS_PERSISTENT
  use mpi_f08_ext
#endif
  implicit none
  type(MPI_Request) :: all(6)
#else
#if defined(BINDING_use_mpi)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer :: all(6)
#endif
#ifndef REDSCOPE_HAS_PERSISTENT
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Reduce_init MPIX_Reduce_init
#define MPI_Reduce_scatter_init MPIX_Reduce_scatter_init
#define MPI_Reduce_scatter_block_init MPIX_Reduce_scatter_block_init
#define MPI_Scan_init MPIX_Scan_init
#define MPI_Exscan_init MPIX_Exscan_init
#endif
#define SUMS MPI_DOUBLE_PRECISION, MPI_SUM
#define WORLD MPI_COMM_WORLD, MPI_INFO_NULL
  double precision, parameter :: operands(0:2) = [1d0, 1d16, -1d16]
  double precision, volatile :: x(3), y(6)
  integer :: rank, form, i, done, indices(6), shares(3) = 1, e
  logical :: flag

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  x = operands(rank)
  call MPI_Allreduce_init(MPI_IN_PLACE, y(1), 1, SUMS, WORLD, all(1), e)
  call MPI_Reduce_init(x, y(2), 1, SUMS, 2, WORLD, all(2), e)
  call MPI_Reduce_scatter_init(x, y(3), shares, SUMS, WORLD, all(3), e)
  call MPI_Reduce_scatter_block_init(x, y(4), 1, SUMS, WORLD, all(4), e)
  call MPI_Scan_init(x, y(5), 1, SUMS, WORLD, all(5), e)
  call MPI_Exscan_init(x, y(6), 1, SUMS, WORLD, all(6), e)
  do form = 1, 5
    y = x(1)
    if (form == 1) call MPI_Startall(6, all, e)
    do i = 1, 6
      if (form > 1) call MPI_Start(all(i), e)
    end do
    do i = 1, 6
      flag = form <= 4
      do
        select case (form)
        case (1); call MPI_Wait(all(i), MPI_STATUS_IGNORE, e)
        case (2); call MPI_Waitall(6, all, MPI_STATUSES_IGNORE, e)
        case (3); call MPI_Waitany(6, all, done, MPI_STATUS_IGNORE, e)
        case (4); call MPI_Waitsome(6, all, done, indices, MPI_STATUSES_IGNORE, e)
        case (5); call MPI_Test(all(i), flag, MPI_STATUS_IGNORE, e)
        end select
        if (flag) exit
      end do
    end do
    if (rank == 2) print '(6f4.1)', y(1:5), y(6) / 1d16
  end do
  do i = 1, 6
    call MPI_Request_free(all(i), e)
    if (all(i) /= MPI_REQUEST_NULL) error stop 'the request is still there'
  end do
  ! The library may give this one a handle that was just freed.
  call MPI_Send_init(x, 1, MPI_DOUBLE_PRECISION, MPI_PROC_NULL, 0, MPI_COMM_WORLD, all(1), e)
  call MPI_Start(all(1), e)
  call MPI_Wait(all(1), MPI_STATUS_IGNORE, e)
  call MPI_Request_free(all(1), e)
  call MPI_Finalize(e)
end program
