// Freeing ops and datatypes, under their C and Fortran names.

#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/memory/held_handles.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Op_free(MPI_Op* op) { return handle_op_free(op); }

int MPI_Type_free(MPI_Datatype* type) { return handle_type_free(type); }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

FORTRAN_ROUTINE(mpi_op_free, MPI_OP_FREE, (Fint op, Fint ierror), MPI_Op handle = PMPI_Op_f2c(*op);
                set_error(ierror, handle_op_free(&handle)); *op = PMPI_Op_c2f(handle);)

FORTRAN_ROUTINE(mpi_type_free, MPI_TYPE_FREE, (Fint type, Fint ierror),
                MPI_Datatype handle = PMPI_Type_f2c(*type);
                set_error(ierror, handle_type_free(&handle)); *type = PMPI_Type_c2f(handle);)
