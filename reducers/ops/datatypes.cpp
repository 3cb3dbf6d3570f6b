#include "reducers/ops/datatypes.hpp"

#include <algorithm>

namespace redscope {

std::optional<ElementType> element_type_by_size(MPI_Datatype type) {
  // A library defines a type that it lacks as MPI_DATATYPE_NULL, which would match in the lists
  // below.
  if (type == MPI_DATATYPE_NULL) return std::nullopt;
  const std::array reals{MPI_DOUBLE_PRECISION, MPI_REAL, MPI_REAL8, MPI_REAL4};
  const std::array complexes{MPI_C_DOUBLE_COMPLEX,   MPI_C_FLOAT_COMPLEX,   MPI_DOUBLE_COMPLEX,
                             MPI_CXX_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX, MPI_COMPLEX,
                             MPI_COMPLEX16,          MPI_COMPLEX8};
  const bool is_real = std::ranges::count(reals, type) > 0;
  if (!is_real && std::ranges::count(complexes, type) == 0) return std::nullopt;
  int size = 0;  // Fortran's default kinds are a build option of the library
  MPI_Type_size(type, &size);
  for (const ElementType known : kElementTypes) {
    if (is_complex(known) != is_real && element_bytes(known) == static_cast<std::size_t>(size)) {
      return known;
    }
  }
  return std::nullopt;
}

}  // namespace redscope
