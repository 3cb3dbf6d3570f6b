! Rank 0 takes the others' values by each call that picks the first to arrive, and prints their sum.
! With any argument, it makes a window first.
program arrival_order
#if defined(BINDING_mpi_f08)
  use mpi_f08
#define SOURCE_IN(status) status%MPI_SOURCE
#define NTH(i) statuses(i)
  implicit none
  type(MPI_Request) :: requests(15)
  type(MPI_Message) :: message
  type(MPI_Win) :: window
  type(MPI_Status) :: status, statuses(15)
#else
#define SOURCE_IN(status) status(MPI_SOURCE)
#define NTH(i) statuses(:, i)
#if defined(BINDING_use_mpi)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer :: requests(15), message, window, status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 15)
#endif
#define FROM_ANY 1, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, step, MPI_COMM_WORLD
  integer :: rank, ranks, step, error, i
  double precision, asynchronous :: values(15)
  double precision :: total, until

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  if (command_argument_count() > 0) then
    call MPI_Win_create(values, 8_MPI_ADDRESS_KIND, 8, MPI_INFO_NULL, MPI_COMM_WORLD, window, error)
    call MPI_Win_free(window, error)
  end if
  do step = 0, 43
    total = 0
    if (rank > 0) then
      values(1) = rank + 1d0 / (step + 3)
      until = MPI_Wtime() + modulo(MPI_Wtime() * 1d3, 5d-4)
      do while (MPI_Wtime() < until)
      end do
      call MPI_Send(values(1), 1, MPI_DOUBLE_PRECISION, 0, step, MPI_COMM_WORLD, error)
    else if (mod(step, 11) < 7) then
      do i = 2, ranks
        call take_by_source(mod(step, 11))
      end do
    else
      call take_by_index(mod(step, 11) - 7)
    end if
    if (rank == 0) print '(es25.17)', total
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end do
  call MPI_Finalize(error)

contains

  subroutine add(value)
    double precision :: value
    if (int(value) /= SOURCE_IN(status)) error stop 'a wrong status'
    total = total * 1.1d0 + value
  end subroutine

  subroutine take_by_source(form)
    integer :: form
    logical :: flag
    flag = .false.
    select case (form)
    case (0)
      call MPI_Recv(values(1), FROM_ANY, status, error)
    case (1)
      call MPI_Irecv(values(1), FROM_ANY, requests(1), error)
      do while (step > 20 .and. .not. flag)
        call MPI_Test(requests(1), flag, status, error)
        total = total + 1d-9
      end do
      if (.not. flag) call MPI_Wait(requests(1), status, error)
    case (2)
      call MPI_Sendrecv(total, 1, MPI_DOUBLE_PRECISION, MPI_PROC_NULL, 0, values(1), &
                        FROM_ANY, status, error)
    case (3, 4)
      if (form == 3) call MPI_Probe(MPI_ANY_SOURCE, step, MPI_COMM_WORLD, status, error)
      do while (form == 4 .and. .not. flag)
        call MPI_Iprobe(MPI_ANY_SOURCE, step, MPI_COMM_WORLD, flag, status, error)
      end do
      call MPI_Recv(values(1), 1, MPI_DOUBLE_PRECISION, SOURCE_IN(status), step, MPI_COMM_WORLD, &
                    MPI_STATUS_IGNORE, error)
    case (5, 6)
      if (form == 5) &
        call MPI_Mprobe(MPI_ANY_SOURCE, step, MPI_COMM_WORLD, message, MPI_STATUS_IGNORE, error)
      do while (form == 6 .and. .not. flag)
        call MPI_Improbe(MPI_ANY_SOURCE, step, MPI_COMM_WORLD, flag, message, status, error)
      end do
      call MPI_Mrecv(values(1), 1, MPI_DOUBLE_PRECISION, message, status, error)
    end select
    call add(values(1))
  end subroutine

  subroutine take_by_index(form)
    integer :: form, taken, done, indices(15)
    logical :: flag
    do i = 1, ranks - 1
      call MPI_Irecv(values(i), 1, MPI_DOUBLE_PRECISION, i, step, MPI_COMM_WORLD, requests(i), error)
    end do
    taken = 0
    do while (taken < ranks - 1)
      flag = .true.
      if (form == 0) call MPI_Waitany(ranks - 1, requests, indices(1), NTH(1), error)
      if (form == 1) call MPI_Testany(ranks - 1, requests, indices(1), flag, NTH(1), error)
      done = merge(1, 0, flag)
      if (form == 2) call MPI_Waitsome(ranks - 1, requests, done, indices, statuses, error)
      if (form == 3) call MPI_Testsome(ranks - 1, requests, done, indices, statuses, error)
      do i = 1, done
        status = NTH(i)
        call add(values(indices(i)))
      end do
      taken = taken + done
    end do
  end subroutine

end program
