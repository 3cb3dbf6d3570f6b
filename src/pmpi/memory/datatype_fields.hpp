#pragma once

#include <mpi.h>

#include <vector>

#include "reducers/numbers/scalar.hpp"

namespace redscope::pmpi {

/// Whether the program built the type from others. Those of MPI_Type_create_f90_real and its like
/// count as predefined.
bool is_derived(MPI_Datatype type);

/// The numbers in a packed element of the type, which repeat until it is full. What is not known
/// to be a number is opaque.
std::vector<Field> fields_of(MPI_Datatype type);

}  // namespace redscope::pmpi
