// The reductions that are only counted, under their Fortran names.

#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/handlers.hpp"

#ifdef OPEN_MPI

using namespace redscope::pmpi;

// The first arguments of a routine, which are passed on unread.
#define PARAMETERS_5 void *a, void *b, void *c, void *d, void *e
#define PARAMETERS_7 PARAMETERS_5, void *f, void *g
#define PARAMETERS_10 PARAMETERS_7, void *h, void *i, void *j
#define ARGUMENTS_5 a, b, c, d, e
#define ARGUMENTS_7 ARGUMENTS_5, f, g
#define ARGUMENTS_10 ARGUMENTS_7, h, i, j

#define COUNTED(name, NAME, count_it, parameters, arguments)                                    \
  FORTRAN_ROUTINE(name, NAME, parameters, static const FortranRoutine routine = library(#name); \
                  count_it; routine arguments;)

#define ONE_SIDED(name, NAME, Name, before)                         \
  COUNTED(name, NAME, count_one_sided(#Name, PMPI_Op_f2c(*op)),     \
          (PARAMETERS_##before, Fint op, Fint window, Fint ierror), \
          (ARGUMENTS_##before, op, window, ierror))

#define ONE_SIDED_REQUEST(name, NAME, Name, before)                               \
  COUNTED(name, NAME, count_one_sided(#Name, PMPI_Op_f2c(*op)),                   \
          (PARAMETERS_##before, Fint op, Fint window, Fint request, Fint ierror), \
          (ARGUMENTS_##before, op, window, request, ierror))

ONE_SIDED(mpi_accumulate, MPI_ACCUMULATE, MPI_Accumulate, 7)
ONE_SIDED(mpi_get_accumulate, MPI_GET_ACCUMULATE, MPI_Get_accumulate, 10)
ONE_SIDED(mpi_fetch_and_op, MPI_FETCH_AND_OP, MPI_Fetch_and_op, 5)
ONE_SIDED_REQUEST(mpi_raccumulate, MPI_RACCUMULATE, MPI_Raccumulate, 7)
ONE_SIDED_REQUEST(mpi_rget_accumulate, MPI_RGET_ACCUMULATE, MPI_Rget_accumulate, 10)

#endif
