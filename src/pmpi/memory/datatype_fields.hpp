#pragma once

#include <mpi.h>

#include <vector>

#include "reducers/numbers/scalar.hpp"

namespace redscope::pmpi {

/// How a datatype was made. MPI hands out new handles for the derived types among its parts.
struct TypeContents {
  explicit TypeContents(MPI_Datatype type);
  ~TypeContents();
  TypeContents(const TypeContents&) = delete;
  TypeContents& operator=(const TypeContents&) = delete;

  int combiner = MPI_COMBINER_NAMED;
  bool has_large_counts = false;
  std::vector<MPI_Count> numbers;  ///< the large counts, then the integers, then the addresses
  std::vector<MPI_Datatype> parts;
};

/// Whether the program built the type from others. Those of MPI_Type_create_f90_real and its like
/// count as predefined.
bool is_derived(MPI_Datatype type);

/// The numbers in a packed element of the type, which repeat until it is full. What is not known
/// to be a number is opaque.
std::vector<Field> fields_of(MPI_Datatype type);

}  // namespace redscope::pmpi
