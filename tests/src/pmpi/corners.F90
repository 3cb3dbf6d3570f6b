! corners_BINDING NAME: "spawn" starts a child, and "sessions" sums 1, 1e16 and -1e16 in a session.
program corners
#ifdef BINDING_mpi_f08
  use mpi_f08
#define HANDLE(kind) type(kind)
#else
  use mpi
#define HANDLE(kind) integer
#endif
  implicit none
  HANDLE(MPI_Comm) :: comm
  character(4096) :: self, task
  integer :: e

  call get_command_argument(0, self)
  call get_command_argument(1, task)
  if (task == 'sessions') then
    call sum_in_session
  else
    call MPI_Init(e)
    call MPI_Comm_get_parent(comm, e)
    if (task == 'spawn') call MPI_Comm_spawn(self, [character(5) :: 'child', ' '], 1, MPI_INFO_NULL, 0, &
                                             MPI_COMM_WORLD, comm, MPI_ERRCODES_IGNORE, e)
    call MPI_Comm_disconnect(comm, e)
    call MPI_Finalize(e)
  end if

contains

  subroutine sum_in_session
#ifdef REDSCOPE_HAS_SESSIONS
    HANDLE(MPI_Session) :: session
    HANDLE(MPI_Group) :: group
    double precision, parameter :: operands(0:2) = [1d0, 1d16, -1d16]
    double precision :: total
    integer :: rank
    logical :: is_started
    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session, e)
    call MPI_Initialized(is_started, e)
    if (is_started) error stop 'only MPI_Init starts the world'
    call MPI_Group_from_session_pset(session, 'mpi://WORLD', group, e)
    call MPI_Comm_create_from_group(group, 'all', MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm, e)
    call MPI_Comm_rank(comm, rank, e)
    total = operands(rank)
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, comm, e)
    print '(f4.1)', total
    call MPI_Comm_free(comm, e)
    call MPI_Group_free(group, e)
    call MPI_Session_finalize(session, e)
#endif
  end subroutine
end program
