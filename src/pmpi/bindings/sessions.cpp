// MPI 4's Sessions model, under its C and Fortran names.

#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/handlers.hpp"

#ifdef REDSCOPE_HAS_SESSIONS

using namespace redscope::pmpi;

namespace {

int start_mpi_session(MPI_Info info, MPI_Errhandler handler, MPI_Session* session) {
  borrow_world();
  const StartingMpi starting;
  const int code = NEXT_DEFINITION(MPI_Session_init)(info, handler, session);
  if (code == MPI_SUCCESS) count_mpi_sessions(1);
  return code;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session* session) {
  return start_mpi_session(info, handler, session);
}

int PMPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session* session) {
  return StartingMpi::is_active() ? NEXT_DEFINITION(PMPI_Session_init)(info, handler, session)
                                  : start_mpi_session(info, handler, session);
}

int MPI_Session_finalize(MPI_Session* session) {
  const int code = NEXT(MPI_Session_finalize)(session);
  if (code == MPI_SUCCESS) count_mpi_sessions(-1);
  return code;
}

int MPI_Initialized(int* flag) {
  const int code = NEXT(MPI_Initialized)(flag);
  if (code == MPI_SUCCESS && is_world_borrowed()) *flag = 0;
  return code;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// Every Fortran binding's MPI_SESSION_INIT comes to one of the two C names above.

FORTRAN_ROUTINE(mpi_session_finalize, MPI_SESSION_FINALIZE, (Fint session, Fint ierror),
                MPI_Session handle = PMPI_Session_f2c(*session);
                const MPI_Fint null = PMPI_Session_c2f(MPI_SESSION_NULL);
                const int code = MPI_Session_finalize(&handle);
                if (code == MPI_SUCCESS) * session = null; set_error(ierror, code);)

FORTRAN_ROUTINE(mpi_initialized, MPI_INITIALIZED, (Fint flag, Fint ierror),
                static const FortranRoutine ask = library("mpi_initialized");
                ask(flag, ierror); if (is_world_borrowed()) * flag = 0;)

#endif
