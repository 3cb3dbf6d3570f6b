#include "analysis/selftest/typed_cases.hpp"

#include <algorithm>

#include "analysis/selftest/typed_values.hpp"

namespace redscope {
namespace {

using enum PredefinedOp;
using namespace typed_values;

template <class T>
const T& as(const std::byte* value) {
  return *reinterpret_cast<const T*>(value);
}

template <class T>
TypedCases cases_of(const char* name, MPI_Datatype datatype, std::vector<PredefinedOp> ops) {
  return {name,
          datatype,
          std::move(ops),
          sizeof(T),
          [](PredefinedOp op, std::size_t rank, std::size_t ranks, RandomStream& random,
             std::byte* value) {
            new (value) T(drawn(T{}, {op, rank, ranks, random}));
          },
          [](PredefinedOp op, const std::byte* in, std::byte* in_out) {
            new (in_out) T(joined(op, as<T>(in), as<T>(in_out)));
          },
          [](const std::byte* a, const std::byte* b) { return as<T>(a) == as<T>(b); },
          [](const std::byte* value) { return text_of(as<T>(value)); }};
}

/// Fortran's default kinds are a build option of the library, so the size picks among `Types`.
template <class... Types>
TypedCases cases_by_size(const char* name, MPI_Datatype datatype,
                         const std::vector<PredefinedOp>& ops) {
  int size = 0;
  if (datatype != MPI_DATATYPE_NULL) MPI_Type_size(datatype, &size);
  for (const TypedCases& cases : {cases_of<Types>(name, datatype, ops)...}) {
    if (cases.extent == static_cast<std::size_t>(size)) return cases;
  }
  return cases_of<int>(name, MPI_DATATYPE_NULL, {});
}

/// What MPI_Type_create_f90_real or its like gives, which is an error if there is no such kind.
template <class... Numbers>
MPI_Datatype fortran_kind(auto create, Numbers... precision_and_range) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  return create(precision_and_range..., &type) == MPI_SUCCESS ? type : MPI_DATATYPE_NULL;
}

std::vector<TypedCases> fortran_cases() {
  if (MPI_INTEGER == MPI_DATATYPE_NULL) return {};
  const auto integer = [](const char* name, MPI_Datatype type) {
    return cases_by_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t, HugeInteger>(
        name, type, {sum, prod, min, max, band, bor, bxor});
  };
  const auto logical = [](const char* name, MPI_Datatype type) {
    return cases_by_size<Logical<std::int8_t>, Logical<std::int16_t>, Logical<std::int32_t>,
                         Logical<std::int64_t>, Logical<Int128>>(name, type, {land, lor, lxor});
  };
  const auto real = [](const char* name, MPI_Datatype type) {
    return cases_by_size<Half, float, double, Quadruple>(name, type, {sum, prod, min, max});
  };
  const auto complex = [](const char* name, MPI_Datatype type) {
    return cases_by_size<Complex<Half>, Complex<float>, Complex<double>, Complex<Quadruple>>(
        name, type, {sum, prod});
  };
  const auto real_pair = [](const char* name, MPI_Datatype type) {
    return cases_by_size<ValueAndIndex<float, float>, ValueAndIndex<double, double>>(
        name, type, {minloc, maxloc});
  };
  const auto real_kind = [](int digits) {
    return fortran_kind(MPI_Type_create_f90_real, digits, MPI_UNDEFINED);
  };
  const auto complex_kind = [](int digits) {
    return fortran_kind(MPI_Type_create_f90_complex, digits, MPI_UNDEFINED);
  };
  // The types of a stated size are optional.
  return {
      integer("MPI_INTEGER", MPI_INTEGER),
#ifdef MPI_INTEGER1
      integer("MPI_INTEGER1", MPI_INTEGER1),
#endif
#ifdef MPI_INTEGER2
      integer("MPI_INTEGER2", MPI_INTEGER2),
#endif
#ifdef MPI_INTEGER4
      integer("MPI_INTEGER4", MPI_INTEGER4),
#endif
#ifdef MPI_INTEGER8
      integer("MPI_INTEGER8", MPI_INTEGER8),
#endif
#ifdef MPI_INTEGER16
      integer("MPI_INTEGER16", MPI_INTEGER16),
#endif
#ifdef MPI_LOGICAL1
      logical("MPI_LOGICAL1", MPI_LOGICAL1),
#endif
#ifdef MPI_LOGICAL2
      logical("MPI_LOGICAL2", MPI_LOGICAL2),
#endif
#ifdef MPI_LOGICAL4
      logical("MPI_LOGICAL4", MPI_LOGICAL4),
#endif
#ifdef MPI_LOGICAL8
      logical("MPI_LOGICAL8", MPI_LOGICAL8),
#endif
#ifdef MPI_LOGICAL16
      logical("MPI_LOGICAL16", MPI_LOGICAL16),
#endif
#ifdef MPI_REAL2
      real("MPI_REAL2", MPI_REAL2),
#endif
#ifdef MPI_REAL4
      real("MPI_REAL4", MPI_REAL4),
#endif
#ifdef MPI_REAL8
      real("MPI_REAL8", MPI_REAL8),
#endif
#ifdef MPI_REAL16
      real("MPI_REAL16", MPI_REAL16),
#endif
#ifdef MPI_COMPLEX4
      complex("MPI_COMPLEX4", MPI_COMPLEX4),
#endif
#ifdef MPI_COMPLEX8
      complex("MPI_COMPLEX8", MPI_COMPLEX8),
#endif
#ifdef MPI_COMPLEX16
      complex("MPI_COMPLEX16", MPI_COMPLEX16),
#endif
#ifdef MPI_COMPLEX32
      complex("MPI_COMPLEX32", MPI_COMPLEX32),
#endif
      integer("MPI_AINT", MPI_AINT),
      integer("MPI_OFFSET", MPI_OFFSET),
      integer("MPI_COUNT", MPI_COUNT),
      logical("MPI_LOGICAL", MPI_LOGICAL),
      real("MPI_REAL", MPI_REAL),
      real("MPI_DOUBLE_PRECISION", MPI_DOUBLE_PRECISION),
      complex("MPI_COMPLEX", MPI_COMPLEX),
      complex("MPI_DOUBLE_COMPLEX", MPI_DOUBLE_COMPLEX),
      real_pair("MPI_2REAL", MPI_2REAL),
      real_pair("MPI_2DOUBLE_PRECISION", MPI_2DOUBLE_PRECISION),
      cases_by_size<ValueAndIndex<int>, ValueAndIndex<std::int64_t, std::int64_t>>(
          "MPI_2INTEGER", MPI_2INTEGER, {minloc, maxloc}),
      integer("f90_integer(2)", fortran_kind(MPI_Type_create_f90_integer, 2)),
      integer("f90_integer(4)", fortran_kind(MPI_Type_create_f90_integer, 4)),
      integer("f90_integer(9)", fortran_kind(MPI_Type_create_f90_integer, 9)),
      integer("f90_integer(18)", fortran_kind(MPI_Type_create_f90_integer, 18)),
      integer("f90_integer(38)", fortran_kind(MPI_Type_create_f90_integer, 38)),
      real("f90_real(6)", real_kind(6)),
      real("f90_real(15)", real_kind(15)),
      cases_of<long double>("f90_real(18)", LDBL_DIG == 18 ? real_kind(18) : MPI_DATATYPE_NULL,
                            {sum, prod, min, max}),
      real("f90_real(33)", real_kind(33)),
      complex("f90_complex(6)", complex_kind(6)),
      complex("f90_complex(15)", complex_kind(15)),
      cases_of<Complex<long double>>(
          "f90_complex(18)", LDBL_DIG == 18 ? complex_kind(18) : MPI_DATATYPE_NULL, {sum, prod}),
      complex("f90_complex(33)", complex_kind(33))};
}

std::vector<TypedCases> c_cases() {
  const std::vector integer{sum, prod, min, max, land, lor, lxor, band, bor, bxor};
  const std::vector real{sum, prod, min, max};
  const std::vector complex{sum, prod};
  const std::vector located{minloc, maxloc};
  return {cases_of<signed char>("MPI_SIGNED_CHAR", MPI_SIGNED_CHAR, integer),
          cases_of<unsigned char>("MPI_UNSIGNED_CHAR", MPI_UNSIGNED_CHAR, integer),
          cases_of<short>("MPI_SHORT", MPI_SHORT, integer),
          cases_of<unsigned short>("MPI_UNSIGNED_SHORT", MPI_UNSIGNED_SHORT, integer),
          cases_of<int>("MPI_INT", MPI_INT, integer),
          cases_of<unsigned>("MPI_UNSIGNED", MPI_UNSIGNED, integer),
          cases_of<long>("MPI_LONG", MPI_LONG, integer),
          cases_of<unsigned long>("MPI_UNSIGNED_LONG", MPI_UNSIGNED_LONG, integer),
          cases_of<long long>("MPI_LONG_LONG", MPI_LONG_LONG, integer),
          cases_of<unsigned long long>("MPI_UNSIGNED_LONG_LONG", MPI_UNSIGNED_LONG_LONG, integer),
          cases_of<std::int8_t>("MPI_INT8_T", MPI_INT8_T, integer),
          cases_of<std::uint8_t>("MPI_UINT8_T", MPI_UINT8_T, integer),
          cases_of<std::int16_t>("MPI_INT16_T", MPI_INT16_T, integer),
          cases_of<std::uint16_t>("MPI_UINT16_T", MPI_UINT16_T, integer),
          cases_of<std::int32_t>("MPI_INT32_T", MPI_INT32_T, integer),
          cases_of<std::uint32_t>("MPI_UINT32_T", MPI_UINT32_T, integer),
          cases_of<std::int64_t>("MPI_INT64_T", MPI_INT64_T, integer),
          cases_of<std::uint64_t>("MPI_UINT64_T", MPI_UINT64_T, integer),
          cases_of<bool>("MPI_C_BOOL", MPI_C_BOOL, {land, lor, lxor}),
          cases_of<unsigned char>("MPI_BYTE", MPI_BYTE, {band, bor, bxor}),
          cases_of<float>("MPI_FLOAT", MPI_FLOAT, real),
          cases_of<double>("MPI_DOUBLE", MPI_DOUBLE, real),
          cases_of<long double>("MPI_LONG_DOUBLE", MPI_LONG_DOUBLE, real),
          cases_of<Complex<float>>("MPI_C_FLOAT_COMPLEX", MPI_C_FLOAT_COMPLEX, complex),
          cases_of<Complex<double>>("MPI_C_DOUBLE_COMPLEX", MPI_C_DOUBLE_COMPLEX, complex),
          cases_of<Complex<long double>>("MPI_C_LONG_DOUBLE_COMPLEX", MPI_C_LONG_DOUBLE_COMPLEX,
                                         complex),
          cases_of<ValueAndIndex<float>>("MPI_FLOAT_INT", MPI_FLOAT_INT, located),
          cases_of<ValueAndIndex<double>>("MPI_DOUBLE_INT", MPI_DOUBLE_INT, located),
          cases_of<ValueAndIndex<long double>>("MPI_LONG_DOUBLE_INT", MPI_LONG_DOUBLE_INT, located),
          cases_of<ValueAndIndex<short>>("MPI_SHORT_INT", MPI_SHORT_INT, located),
          cases_of<ValueAndIndex<int>>("MPI_2INT", MPI_2INT, located),
          cases_of<ValueAndIndex<long>>("MPI_LONG_INT", MPI_LONG_INT, located)};
}

}  // namespace

std::vector<TypedCases> typed_cases() {
  std::vector<TypedCases> cases = c_cases();
  std::ranges::move(fortran_cases(), std::back_inserter(cases));
  return cases;
}

}  // namespace redscope
