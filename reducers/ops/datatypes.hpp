#pragma once

#include <mpi.h>

#include <optional>

#include "reducers/numbers/elements.hpp"

namespace redscope {

inline MPI_Datatype datatype_of(ElementType type) {
  if (is_complex(type)) return is_double(type) ? MPI_C_DOUBLE_COMPLEX : MPI_C_FLOAT_COMPLEX;
  return is_double(type) ? MPI_DOUBLE : MPI_FLOAT;
}

std::optional<ElementType> element_type_by_size(MPI_Datatype type);

/// Knows the C, C++ and Fortran names of the four types.
inline std::optional<ElementType> element_type_of(MPI_Datatype type) {
  if (type == MPI_DOUBLE) return ElementType::f64;
  if (type == MPI_FLOAT) return ElementType::f32;
  return element_type_by_size(type);
}

}  // namespace redscope
