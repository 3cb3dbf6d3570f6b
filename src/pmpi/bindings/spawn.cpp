// Starting another job, under its C and Fortran names.

#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/host/spawned_job.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Comm_spawn(const char* command, char* words[], int ranks, MPI_Info info, int root,
                   MPI_Comm comm, MPI_Comm* children, int codes[]) {
  count_spawn("MPI_Comm_spawn");
  return NEXT(MPI_Comm_spawn)(command, words, ranks, info, root, comm, children, codes);
}

int MPI_Comm_spawn_multiple(int count, char* commands[], char** words[], const int ranks[],
                            const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm* children,
                            int codes[]) {
  count_spawn("MPI_Comm_spawn_multiple");
  return NEXT(MPI_Comm_spawn_multiple)(count, commands, words, ranks, infos, root, comm, children,
                                       codes);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// The arguments are passed on unread. The last two are the lengths of the strings.
#define SPAWN_PARAMETERS \
  void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k
#define SPAWN_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k

// The guard is for MPICH's routines, which go on to the C names.
#define SPAWN(name, NAME, Name, parameters, arguments)                                          \
  FORTRAN_ROUTINE(name, NAME, parameters, static const FortranRoutine routine = library(#name); \
                  count_spawn(#Name); const ReentryGuard guard; routine arguments;)

SPAWN(mpi_comm_spawn, MPI_COMM_SPAWN, MPI_Comm_spawn, (SPAWN_PARAMETERS), (SPAWN_ARGUMENTS))
SPAWN(mpi_comm_spawn_multiple, MPI_COMM_SPAWN_MULTIPLE, MPI_Comm_spawn_multiple,
      (void* count, SPAWN_PARAMETERS), (count, SPAWN_ARGUMENTS))
