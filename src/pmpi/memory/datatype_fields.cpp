#include "src/pmpi/memory/datatype_fields.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "reducers/mpi/group.hpp"

namespace redscope::pmpi {
namespace {

std::size_t packed_bytes(MPI_Datatype type) {
  MPI_Count size = 0;
  check_mpi(PMPI_Type_size_x(type, &size));
  return static_cast<std::size_t>(size);
}

Scalar integer_of(std::size_t bytes, Scalar one_byte = Scalar::i8) {
  if (!std::has_single_bit(bytes) || bytes > 8) return Scalar::opaque;
  return static_cast<Scalar>(static_cast<int>(one_byte) + std::countr_zero(bytes));
}

/// Fortran's default kinds are a build option of the library, so the size decides.
Scalar real_of(std::size_t bytes) {
  switch (bytes) {
    case 4: return Scalar::f32;
    case 8: return Scalar::f64;
    case 16: return Scalar::quad;
    default: return Scalar::opaque;
  }
}

std::vector<Field> named_fields(MPI_Datatype type) {
  const std::size_t bytes = packed_bytes(type);
  const auto is_among = [&](std::initializer_list<MPI_Datatype> types) {
    return std::ranges::count(types, type) > 0;
  };
  if (is_among({MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_SHORT, MPI_SIGNED_CHAR, MPI_INT8_T,
                MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_AINT, MPI_OFFSET, MPI_COUNT, MPI_INTEGER,
                MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8}))
    return {{integer_of(bytes)}};
  if (is_among({MPI_DOUBLE, MPI_FLOAT, MPI_REAL, MPI_DOUBLE_PRECISION, MPI_REAL4, MPI_REAL8}))
    return {{real_of(bytes)}};
  if (is_among({MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UNSIGNED_SHORT,
                MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T,
                MPI_C_BOOL, MPI_CXX_BOOL, MPI_LOGICAL}))
    return {{integer_of(bytes, Scalar::u8)}};
  if (is_among({MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX,
                MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_COMPLEX8,
                MPI_COMPLEX16}))
    return {{real_of(bytes / 2), 2}};
  if (type == MPI_LONG_DOUBLE) return {{Scalar::long_double}};
  if (is_among({MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX}))
    return {{Scalar::long_double, 2}};
#ifdef MPI_REAL16  // these types are optional
  if (type == MPI_REAL16) return {{Scalar::quad}};
#endif
#ifdef MPI_COMPLEX32
  if (type == MPI_COMPLEX32) return {{Scalar::quad, 2}};
#endif
#if defined(MPI_LOGICAL1) && defined(MPI_LOGICAL2) && defined(MPI_LOGICAL4) && defined(MPI_LOGICAL8)
  if (is_among({MPI_LOGICAL1, MPI_LOGICAL2, MPI_LOGICAL4, MPI_LOGICAL8}))
    return {{integer_of(bytes, Scalar::u8)}};
#endif
  if (is_among({MPI_FLOAT_INT, MPI_DOUBLE_INT}))
    return {{real_of(bytes - sizeof(int))}, {Scalar::i32}};
  if (type == MPI_LONG_DOUBLE_INT) return {{Scalar::long_double}, {Scalar::i32}};
  if (is_among({MPI_SHORT_INT, MPI_2INT, MPI_LONG_INT}))
    return {{integer_of(bytes - sizeof(int))}, {Scalar::i32}};
  if (is_among({MPI_2REAL, MPI_2DOUBLE_PRECISION}))
    return {{real_of(bytes / 2)}, {real_of(bytes / 2)}};
  if (type == MPI_2INTEGER) return {{integer_of(bytes / 2)}, {integer_of(bytes / 2)}};
  return {{Scalar::opaque}};
}

/// The x87's long double is as long as a quadruple, so the digits decide.
Scalar real_kind(std::size_t bytes, MPI_Count digits) {
  return bytes == sizeof(long double) && digits <= LDBL_DIG ? Scalar::long_double : real_of(bytes);
}

std::vector<Field> struct_fields(const TypeContents& contents) {
  std::vector<Field> fields;
  for (std::size_t block = 0; block < contents.parts.size(); ++block) {
    const std::vector<Field> own = fields_of(contents.parts[block]);
    const std::size_t bytes =
        static_cast<std::size_t>(contents.numbers[1 + block]) * packed_bytes(contents.parts[block]);
    for (std::size_t done = 0, i = 0; done < bytes; ++i) {
      Field field = own[i % own.size()];
      if (own.size() == 1) field.count = bytes / scalar_bytes(field.scalar);
      fields.push_back(field);
      done += field.count * scalar_bytes(field.scalar);
    }
  }
  return fields;
}

}  // namespace

TypeContents::TypeContents(MPI_Datatype type) {
#ifdef REDSCOPE_HAS_LARGE_COUNTS  // the plain calls refuse a type that was made with these
  std::array<MPI_Count, 4> sizes{};
  check_mpi(
      PMPI_Type_get_envelope_c(type, sizes.data(), &sizes[1], &sizes[3], &sizes[2], &combiner));
#else
  std::array<int, 4> sizes{};
  check_mpi(PMPI_Type_get_envelope(type, sizes.data(), &sizes[1], &sizes[2], &combiner));
#endif
  if (combiner == MPI_COMBINER_NAMED) return;
  std::vector<int> integers(static_cast<std::size_t>(sizes[0]));
  std::vector<MPI_Aint> addresses(static_cast<std::size_t>(sizes[1]));
  parts.resize(static_cast<std::size_t>(sizes[2]));
  numbers.resize(static_cast<std::size_t>(sizes[3]));
#ifdef REDSCOPE_HAS_LARGE_COUNTS
  check_mpi(PMPI_Type_get_contents_c(type, sizes[0], sizes[1], sizes[3], sizes[2], integers.data(),
                                     addresses.data(), numbers.data(), parts.data()));
#else
  check_mpi(PMPI_Type_get_contents(type, sizes[0], sizes[1], sizes[2], integers.data(),
                                   addresses.data(), parts.data()));
#endif
  has_large_counts = !numbers.empty();
  numbers.insert(numbers.end(), integers.begin(), integers.end());
  numbers.insert(numbers.end(), addresses.begin(), addresses.end());
}

TypeContents::~TypeContents() {
  for (MPI_Datatype& part : parts) {
    if (is_derived(part)) PMPI_Type_free(&part);
  }
}

bool is_derived(MPI_Datatype type) {
  int combiner = MPI_COMBINER_NAMED;
#ifdef REDSCOPE_HAS_LARGE_COUNTS
  MPI_Count unused = 0;
  PMPI_Type_get_envelope_c(type, &unused, &unused, &unused, &unused, &combiner);
#else
  int unused = 0;
  PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
#endif
  return combiner != MPI_COMBINER_NAMED && combiner != MPI_COMBINER_F90_REAL &&
         combiner != MPI_COMBINER_F90_COMPLEX && combiner != MPI_COMBINER_F90_INTEGER;
}

std::vector<Field> fields_of(MPI_Datatype type) {
  const TypeContents contents(type);
  switch (contents.combiner) {
    case MPI_COMBINER_NAMED: return named_fields(type);
    case MPI_COMBINER_F90_INTEGER: return {{integer_of(packed_bytes(type))}};
    case MPI_COMBINER_F90_REAL: return {{real_kind(packed_bytes(type), contents.numbers[0])}};
    case MPI_COMBINER_F90_COMPLEX:
      return {{real_kind(packed_bytes(type) / 2, contents.numbers[0]), 2}};
    case MPI_COMBINER_STRUCT: return struct_fields(contents);
    default:  // every other constructor repeats one type
      return contents.parts.size() == 1 ? fields_of(contents.parts[0])
                                        : std::vector<Field>{{Scalar::opaque}};
  }
}

}  // namespace redscope::pmpi
