// The calls that make a window, under their C and Fortran names. They are only noted: Open MPI's
// pt2pt component refuses them under the MPI_THREAD_MULTIPLE that a replay may ask for.

#include "src/pmpi/arrivals/arrivals.hpp"
#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/host/other_tools.hpp"

using namespace redscope::pmpi;

#ifdef OPEN_MPI

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Win_create(void* base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* window) {
  Arrivals::note_window();
  return NEXT(MPI_Win_create)(base, size, unit, info, comm, window);
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base,
                     MPI_Win* window) {
  Arrivals::note_window();
  return NEXT(MPI_Win_allocate)(size, unit, info, comm, base, window);
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win* window) {
  Arrivals::note_window();
  return NEXT(MPI_Win_create_dynamic)(info, comm, window);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists
#define MAKES_WINDOW(name, NAME, parameters, arguments) \
  FORTRAN_ROUTINE(name, NAME, parameters, Arrivals::note_window(); library(#name) arguments;)
// NOLINTEND(bugprone-macro-parentheses)

MAKES_WINDOW(mpi_win_create, MPI_WIN_CREATE,
             (void* base, void* size, Fint unit, Fint info, Fint comm, Fint window, Fint ierror),
             (base, size, unit, info, comm, window, ierror))
MAKES_WINDOW(mpi_win_allocate, MPI_WIN_ALLOCATE,
             (void* size, Fint unit, Fint info, Fint comm, void* base, Fint window, Fint ierror),
             (size, unit, info, comm, base, window, ierror))
MAKES_WINDOW(mpi_win_allocate_cptr, MPI_WIN_ALLOCATE_CPTR,
             (void* size, Fint unit, Fint info, Fint comm, void* base, Fint window, Fint ierror),
             (size, unit, info, comm, base, window, ierror))
MAKES_WINDOW(mpi_win_create_dynamic, MPI_WIN_CREATE_DYNAMIC,
             (Fint info, Fint comm, Fint window, Fint ierror), (info, comm, window, ierror))

#endif
