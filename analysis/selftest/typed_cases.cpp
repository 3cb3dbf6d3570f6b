#include "analysis/selftest/typed_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <concepts>
#include <limits>

namespace redscope {
namespace {

using enum PredefinedOp;

template <class Value>
struct ValueAndIndex {
  Value value;
  int index;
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
template <std::floating_point T>
T drawn(T, const OperandSource& draw) {
  if (draw.op == prod) return static_cast<T>(draw.factor());
  const int digits = std::min(std::numeric_limits<T>::digits, 62);
  return static_cast<T>(draw.within((std::uint64_t{1} << digits) / draw.ranks));
}

template <class Part>
std::complex<Part> drawn(std::complex<Part>, const OperandSource& draw) {
  const Part real = drawn(Part{}, draw);
  return {real, draw.op == prod && draw.rank >= 3 ? 0 : drawn(Part{}, draw)};
}

/// With many ties, which the lowest index must win.
template <class Value>
ValueAndIndex<Value> drawn(ValueAndIndex<Value>, const OperandSource& draw) {
  return {static_cast<Value>(draw.within(2)), static_cast<int>(draw.random.below(1000))};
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

template <class Value>
ValueAndIndex<Value> joined(PredefinedOp op, ValueAndIndex<Value> a, ValueAndIndex<Value> b) {
  if (a.value == b.value) return {a.value, std::min(a.index, b.index)};
  return (a.value < b.value) == (op == minloc) ? a : b;
}

template <class T>
std::string text_of(T value) {
  return fmt::format("{}", +value);
}

template <class Part>
std::string text_of(std::complex<Part> value) {
  return fmt::format("{}{:+}i", value.real(), value.imag());
}

template <class Value>
std::string text_of(ValueAndIndex<Value> pair) {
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

}  // namespace

std::vector<TypedCases> typed_cases() {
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
          cases_of<std::complex<float>>("MPI_C_FLOAT_COMPLEX", MPI_C_FLOAT_COMPLEX, complex),
          cases_of<std::complex<double>>("MPI_C_DOUBLE_COMPLEX", MPI_C_DOUBLE_COMPLEX, complex),
          cases_of<std::complex<long double>>("MPI_C_LONG_DOUBLE_COMPLEX",
                                              MPI_C_LONG_DOUBLE_COMPLEX, complex),
          cases_of<ValueAndIndex<float>>("MPI_FLOAT_INT", MPI_FLOAT_INT, located),
          cases_of<ValueAndIndex<double>>("MPI_DOUBLE_INT", MPI_DOUBLE_INT, located),
          cases_of<ValueAndIndex<long double>>("MPI_LONG_DOUBLE_INT", MPI_LONG_DOUBLE_INT, located),
          cases_of<ValueAndIndex<short>>("MPI_SHORT_INT", MPI_SHORT_INT, located),
          cases_of<ValueAndIndex<int>>("MPI_2INT", MPI_2INT, located),
          cases_of<ValueAndIndex<long>>("MPI_LONG_INT", MPI_LONG_INT, located)};
}

}  // namespace redscope
