! Moves totals round a ring in one of the Fortran bindings, and checks the residuals that arrive.
program carried
  use iso_c_binding
#if defined(BINDING_mpi_f08)
  use mpi_f08
#define HANDLE(kind) type(kind)
#define STATUS(name) type(MPI_Status) :: name
#define STATUSES(name, n) type(MPI_Status) :: name(n)
#define TAG_OF(name) name%MPI_TAG
#define TAG_AT(name, i) name(i)%MPI_TAG
#else
#if defined(BINDING_use_mpi)
  use mpi
#endif
#define HANDLE(kind) integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define STATUSES(name, n) integer :: name(MPI_STATUS_SIZE, n)
#define TAG_OF(name) name(MPI_TAG)
#define TAG_AT(name, i) name(MPI_TAG, i)
#endif
  implicit none
#if defined(BINDING_mpif_h)
  include 'mpif.h'
#endif
  interface
    subroutine set_residual(total, bytes, amount) bind(c)
      import
      real(c_double) :: total
      integer(c_int), value :: bytes
      real(c_double), value :: amount
    end subroutine
    real(c_double) function residual_of(total) bind(c)
      import
      real(c_double) :: total
    end function
  end interface
  double precision :: sent(16), got(16), packed(16)
  integer :: rank, ranks, next, previous, step, which, done, indices(2), position, e, i
  integer :: ones(16), starts(16)
  logical :: flag
  HANDLE(MPI_Comm) :: world
  HANDLE(MPI_Datatype) :: f64, types(16)
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Message) :: message
  STATUS(one)
  STATUSES(both, 2)

  call MPI_Init(e)
  world = MPI_COMM_WORLD
  f64 = MPI_DOUBLE_PRECISION
  call MPI_Comm_rank(world, rank, e)
  call MPI_Comm_size(world, ranks, e)
  next = mod(rank + 1, ranks)
  previous = mod(rank + ranks - 1, ranks)

  do step = 1, 11
    call fill
    if (step == 11) then
      call MPI_Recv_init(got, 16, f64, previous, 7, world, requests(2), e)
      call MPI_Send_init(sent, 16, f64, next, 7, world, requests(1), e)
      call MPI_Startall(2, requests, e)
    else
      call MPI_Irecv(got, 16, f64, merge(previous, MPI_ANY_SOURCE, step > 5), 7, world, requests(2), e)
      requests(1) = MPI_REQUEST_NULL
      if (mod(step, 2) == 0) call MPI_Send(sent, 16, f64, next, 7, world, e)
      if (mod(step, 2) == 1) call MPI_Ssend(sent, 16, f64, next, 7, world, e)
    end if
    flag = .false.
    do while (.not. flag)
      flag = .true.
      select case (step)
      case (1); call MPI_Wait(requests(2), one, e)
      case (2); call MPI_Test(requests(2), flag, one, e)
      case (3); call MPI_Waitany(2, requests, which, one, e)
      case (4); call MPI_Testany(2, requests, which, flag, one, e)
      case (5); call MPI_Request_get_status(requests(2), flag, one, e)
      case (6); call MPI_Waitall(2, requests, both, e)
      case (7); call MPI_Testall(2, requests, flag, both, e)
      case (8); call MPI_Waitsome(2, requests, done, indices, both, e)
      case (9); call MPI_Testsome(2, requests, done, indices, both, e); flag = done > 0
      case default; call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
      end select
    end do
    call check_message
    if (step <= 5) call require(TAG_OF(one) == 7)
    if (step == 3 .or. step == 4) call require(which == 2)
    if (step == 6 .or. step == 7) call require(TAG_AT(both, 2) == 7)
    if (step == 8 .or. step == 9) call require(TAG_AT(both, 1) == 7 .and. indices(1) == 2)
    if (step == 5) call MPI_Wait(requests(2), MPI_STATUS_IGNORE, e)
    if (step == 11) call MPI_Request_free(requests(1), e)
    if (step == 11) call MPI_Request_free(requests(2), e)
    call require(requests(2) == MPI_REQUEST_NULL)
  end do

  call MPI_Irecv(packed, 16, f64, previous, 7, world, requests(2), e)
  call MPI_Cancel(requests(2), e)
  call MPI_Barrier(world, e)
  do step = 12, 14
    call fill
    call MPI_Isend(sent, 16, f64, next, 7, world, requests(1), e)
    if (step > 12) call MPI_Mprobe(previous, 7, world, message, MPI_STATUS_IGNORE, e)
    if (step == 12) call MPI_Recv(got, 16, f64, previous, 7, world, one, e)
    if (step == 13) call MPI_Mrecv(got, 16, f64, message, one, e)
    if (step == 14) call MPI_Imrecv(got, 16, f64, message, requests(2), e)
    if (step > 12) call require(message == MPI_MESSAGE_NULL)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    call require(TAG_OF(one) == 7)
    call check_message
  end do

  call fill
  call MPI_Sendrecv(sent, 16, f64, next, 7, got, 16, f64, previous, 7, world, one, e)
  call check_message

  step = 16
  call fill
  position = 0
  call MPI_Pack(sent, 16, f64, packed, 128, position, world, e)
  call MPI_Sendrecv_replace(packed, position, MPI_PACKED, next, 7, previous, 7, world, one, e)
  position = 0
  call MPI_Unpack(packed, 128, position, got, 16, f64, world, e)
  call check_message

  ones = 1
  types = f64
  starts = [(i, i = 0, 15)]
  do step = 17, 20
    call fill
    select case (step)
    case (17); call MPI_Alltoall(sent, 1, f64, got, 1, f64, world, e)
    case (18); call MPI_Alltoallv(sent, ones, starts, f64, got, ones, starts, f64, world, e)
    case (19); call MPI_Alltoallw(sent, ones, 8 * starts, types, got, ones, 8 * starts, types, world, e)
    case (20)
      call MPI_Scatter(sent, 1, f64, got(rank + 1), 1, f64, 0, world, e)
      call MPI_Allgather(MPI_IN_PLACE, 0, f64, got, 1, f64, world, e)
    end select
    do i = 1, ranks
      call require(residual_of(got(i)) == merge(amount(0, i), amount(i - 1, rank + 1), step == 20))
    end do
  end do
  call MPI_Bcast(sent, 16, f64, ranks - 1, world, e)
  step = 20
  call require(residual_of(sent(16)) == amount(ranks - 1, 16))

  if (rank == 0) print '(a)', 'done'
  call MPI_Finalize(e)

contains

  double precision function amount(owner, place)
    integer :: owner, place
    amount = 10000 * step + 100 * owner + place
  end function

  subroutine fill
    integer :: place
    sent = 0.5d0
    do place = 1, 16
      call set_residual(sent(place), 8, amount(rank, place))
    end do
  end subroutine

  subroutine check_message
    integer :: place
    do place = 1, 16
      call require(got(place) == 0.5d0 .and. residual_of(got(place)) == amount(previous, place))
    end do
  end subroutine

  subroutine require(holds)
    logical :: holds
    if (holds .and. e == MPI_SUCCESS) return
    print *, 'wrong in step', step
    call MPI_Abort(world, 1, e)
  end subroutine
end program
