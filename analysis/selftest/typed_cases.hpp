#pragma once

#include <mpi.h>

#include <cstddef>
#include <string>
#include <vector>

#include "reducers/joins/predefined_join.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope {

/// An MPI datatype, with the plain C++ that its reductions are held to. Values are passed as bytes.
struct TypedCases {
  const char* name;
  MPI_Datatype datatype;
  std::vector<PredefinedOp> ops;
  std::size_t extent;
  /// An operand that keeps every order's result exact, and free of signed overflow.
  void (*draw)(PredefinedOp op, std::size_t rank, std::size_t ranks, RandomStream& random,
               std::byte* value);
  void (*join)(PredefinedOp op, const std::byte* in, std::byte* in_out);
  bool (*equal)(const std::byte* a, const std::byte* b);  ///< overlooks padding
  std::string (*text)(const std::byte* value);
};

/// Those of C, and those of Fortran. A type that the library lacks is MPI_DATATYPE_NULL.
std::vector<TypedCases> typed_cases();

}  // namespace redscope
