#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <string>

#include "reducers/joins/predefined_join.hpp"
#include "reducers/random/random_stream.hpp"

// How a value of each type is drawn, joined and printed. The joins are written apart from those of
// reducers/, so that they are an independent check.
namespace redscope::typed_values {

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

inline Half drawn(Half, const OperandSource& draw) {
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

inline HugeInteger drawn(HugeInteger, const OperandSource& draw) {
  if (draw.op == prod) return {draw.factor()};
  HugeInteger number{draw.within((std::uint64_t{1} << 62) / draw.ranks)};
  return {(number.value << 64) + draw.random.next()};
}

inline HugeInteger joined(PredefinedOp op, HugeInteger a, HugeInteger b) {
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

inline std::string text_of(Half number) { return fmt::format("{}", number.value()); }

inline std::string text_of(HugeInteger number) { return fmt::format("{}", number.value); }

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

}  // namespace redscope::typed_values
