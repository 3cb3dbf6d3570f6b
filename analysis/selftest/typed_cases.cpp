#include "analysis/selftest/typed_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>

namespace redscope {
namespace {

using enum PredefinedOp;

template <class T>
concept RealNumber = std::floating_point<T> || std::same_as<T, Quadruple>;

/// std::complex is not defined for a quadruple.
template <class Part>
struct Complex {
  Part real;
  Part imaginary;
  bool operator==(const Complex&) const = default;
  Complex operator+(const Complex& z) const { return {real + z.real, imaginary + z.imaginary}; }
  Complex operator*(const Complex& z) const {
    return {real * z.real - imaginary * z.imaginary, real * z.imaginary + imaginary * z.real};
  }
};

/// Fortran's, whose true is 1 or -1 by the compiler. Each takes the other's for true.
template <class Word>
struct Logical {
  Word word;
  bool operator==(const Logical& other) const { return (word != 0) == (other.word != 0); }
};

/// Fortran's REAL*2, which few compilers of C++ have. It is made from whole numbers up to 2,048.
struct Half {
  Half(double whole = 0) {  // NOLINT(google-explicit-constructor)
    if (whole == 0) return;
    const int exponent = std::ilogb(whole);
    const auto significand = static_cast<int>(std::ldexp(std::abs(whole), 10 - exponent));
    word =
        static_cast<std::uint16_t>((whole < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + significand);
  }
  [[nodiscard]] double value() const {
    const int exponent = word >> 10 & 31;
    const double size =
        std::ldexp((word & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return word >= 0x8000 ? -size : size;
  }
  bool operator==(const Half& other) const { return value() == other.value(); }
  auto operator<=>(const Half& other) const { return value() <=> other.value(); }
  Half operator+(const Half& other) const { return value() + other.value(); }
  Half operator-(const Half& other) const { return value() - other.value(); }
  Half operator*(const Half& other) const { return value() * other.value(); }

  std::uint16_t word = 0;
};

__extension__ using Int128 = __int128;

/// Fortran's INTEGER*16, which the standard library does not count among the integers.
struct HugeInteger {
  Int128 value;
  bool operator==(const HugeInteger&) const = default;
};

template <class Value, class Index = int>
struct ValueAndIndex {
  Value value;
  Index index;
  bool operator==(const ValueAndIndex&) const = default;
};

struct OperandSource {
  PredefinedOp op;
  std::size_t rank;
  std::size_t ranks;
  RandomStream& random;

  /// In [-reach, reach].
  [[nodiscard]] std::int64_t within(std::uint64_t reach) const {
    return static_cast<std::int64_t>(random.below(2 * reach + 1) - reach);
  }
  /// Products of these stay below 128.
  [[nodiscard]] std::int64_t factor() const { return rank < 3 ? within(5) : within(1) | 1; }
};

template <std::integral T>
T drawn(T, const OperandSource& draw) {
  using Limits = std::numeric_limits<T>;
  if (draw.op == land || draw.op == lor || draw.op == lxor) {
    const bool is_rare = draw.random.below(2 * draw.ranks) == 0;
    return is_rare == (draw.op == land) ? T{0} : static_cast<T>(1 + draw.random.below(100));
  }
  if (Limits::is_signed && draw.op == prod) return static_cast<T>(draw.factor());
  if (Limits::is_signed && draw.op == sum) {
    return static_cast<T>(draw.within(static_cast<std::uint64_t>(Limits::max()) / draw.ranks));
  }
  const std::array edges{T{0}, T{1}, Limits::max(), Limits::min(),
                         static_cast<T>(Limits::max() - 1)};
  const std::uint64_t choice = draw.random.below(2 * edges.size());
  return choice < edges.size() ? edges[choice] : static_cast<T>(draw.random.next());
}

/// Whole numbers that need every bit of the type, so that a narrower one shows.
template <RealNumber T>
T drawn(T, const OperandSource& draw) {
  if (draw.op == prod) return static_cast<T>(draw.factor());
  if constexpr (std::same_as<T, Quadruple>) {
    constexpr std::uint64_t kHalf = std::uint64_t{1} << 56;  // of its 113 bits
    const auto high = static_cast<T>(draw.within(kHalf / draw.ranks));
    return high * static_cast<T>(kHalf) + static_cast<T>(draw.within(kHalf / 2));
  }
  const int digits = std::min(std::numeric_limits<T>::digits, 62);
  return static_cast<T>(draw.within((std::uint64_t{1} << digits) / draw.ranks));
}

Half drawn(Half, const OperandSource& draw) {
  return static_cast<double>(draw.op == prod ? draw.factor() : draw.within(2048 / draw.ranks));
}

template <class Part>
Complex<Part> drawn(Complex<Part>, const OperandSource& draw) {
  const Part real = drawn(Part{}, draw);
  return {real, draw.op == prod && draw.rank >= 3 ? 0 : drawn(Part{}, draw)};
}

/// With many ties, which the lowest index must win.
template <class Value, class Index>
ValueAndIndex<Value, Index> drawn(ValueAndIndex<Value, Index>, const OperandSource& draw) {
  return {static_cast<Value>(draw.within(2)), static_cast<Index>(draw.random.below(1000))};
}

template <class Word>
Logical<Word> drawn(Logical<Word>, const OperandSource& draw) {
  return {static_cast<Word>(drawn(true, draw))};
}

HugeInteger drawn(HugeInteger, const OperandSource& draw) {
  if (draw.op == prod) return {draw.factor()};
  HugeInteger number{draw.within((std::uint64_t{1} << 62) / draw.ranks)};
  return {(number.value << 64) + draw.random.next()};
}

HugeInteger joined(PredefinedOp op, HugeInteger a, HugeInteger b) {
  switch (op) {
    case sum: return {a.value + b.value};
    case prod: return {a.value * b.value};
    case band: return {a.value & b.value};
    case bor: return {a.value | b.value};
    case bxor: return {a.value ^ b.value};
    default: return (a.value < b.value) == (op == min) ? a : b;
  }
}

template <class T>
T joined(PredefinedOp op, T a, T b) {
  if constexpr (std::integral<T>) {
    const auto x = static_cast<std::uint64_t>(std::int64_t{0} + a);  // wraps, as C's unsigned do
    const auto y = static_cast<std::uint64_t>(std::int64_t{0} + b);
    switch (op) {
      case sum: return static_cast<T>(x + y);
      case prod: return static_cast<T>(x * y);
      case land: return static_cast<T>(x != 0 && y != 0);
      case lor: return static_cast<T>(x != 0 || y != 0);
      case lxor: return static_cast<T>((x != 0) != (y != 0));
      case band: return static_cast<T>(x & y);
      case bor: return static_cast<T>(x | y);
      case bxor: return static_cast<T>(x ^ y);
      default: break;
    }
  } else if (op == sum || op == prod) {
    return op == sum ? a + b : a * b;
  }
  if constexpr (std::totally_ordered<T>) return op == min ? std::min(a, b) : std::max(a, b);
  return a;
}

template <class Word>
Logical<Word> joined(PredefinedOp op, Logical<Word> a, Logical<Word> b) {
  return {joined(op, a.word != 0, b.word != 0)};
}

template <class Value, class Index>
ValueAndIndex<Value, Index> joined(PredefinedOp op, ValueAndIndex<Value, Index> a,
                                   ValueAndIndex<Value, Index> b) {
  if (a.value == b.value) return {a.value, std::min(a.index, b.index)};
  return (a.value < b.value) == (op == minloc) ? a : b;
}

template <class T>
std::string text_of(T value) {
  if constexpr (std::same_as<T, Quadruple>) {
    const auto head = static_cast<long double>(value);
    const auto rest = static_cast<long double>(value - head);
    return rest == 0 ? fmt::format("{}", head) : fmt::format("({:.0f}{:+})", head, rest);
  } else {
    return fmt::format("{}", +value);
  }
}

std::string text_of(Half number) { return fmt::format("{}", number.value()); }

std::string text_of(HugeInteger number) { return fmt::format("{}", number.value); }

template <class Word>
std::string text_of(Logical<Word> value) {
  return value.word != 0 ? "true" : "false";
}

template <class Part>
std::string text_of(Complex<Part> value) {
  const std::string imaginary = text_of(value.imaginary);
  return fmt::format("{}{}{}i", text_of(value.real), imaginary[0] == '-' ? "" : "+", imaginary);
}

template <class Value, class Index>
std::string text_of(ValueAndIndex<Value, Index> pair) {
  return fmt::format("{} at {}", pair.value, pair.index);
}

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
