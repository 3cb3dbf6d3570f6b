#pragma once

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/wide_residuals.hpp"

// Sums in two doubles, of numbers that are so usual that no step can raise a floating-point flag.

namespace redscope::compiled {

inline constexpr int kBias = 1023;
/// Above this, a number is a multiple of the least normal one, and so is every sum of such.
inline constexpr int kLeastUsualExponent = -970;
inline constexpr int kGreatestUsualExponent = 1000;

inline int exponent_of(double value) { return static_cast<int>(bits_of(value) << 1 >> 53) - kBias; }
inline bool is_finite(double value) { return exponent_of(value) <= kBias; }
inline bool is_zero(double value) { return bits_of(value) << 1 == 0; }

template <class... Doubles>
[[gnu::always_inline]] inline bool are_usual(Doubles... values) {
  constexpr auto kLeast = std::uint64_t{kLeastUsualExponent + kBias} << 53;
  constexpr auto kGreatest = std::uint64_t{kGreatestUsualExponent + kBias} << 53;
  // One less than a zero is the greatest number.
  return (... && ((bits_of(values) << 1) - 1 >= kLeast && bits_of(values) << 1 < kGreatest));
}

inline bool is_usual_float(double value) {
  return (exponent_of(value) > -126 && exponent_of(value) < 127) || is_zero(value);
}

/// Knuth's TwoSum: returns the rounding error of `sum += term`.
inline double add_and_find_error(double& sum, double term) {
  const double before = sum;
  sum += term;
  const double added = sum - before;
  return (before - (sum - added)) + (term - added);
}

/// Rounds to odd, so that a second rounding, to float, is as good as a single one.
inline double odd_towards(double value, double error) {
  if (error == 0 || is_odd(value)) return value;
  return std::bit_cast<double>((error < 0) == (value < 0) ? bits_of(value) + 1
                                                          : bits_of(value) - 1);
}

struct TwoWords {
  double high;
  double low;
  std::uint64_t lost = 0;  ///< bits of what two words could not hold

  [[nodiscard]] bool is_exact() const { return lost << 1 == 0 && !is_odd(low); }
  void add_low(double term) { lost |= bits_of(add_and_find_error(low, term)); }
  void add(double term) { add_low(add_and_find_error(high, term)); }

  /// Leaves the value that `how` chooses in the high word. Returns false if that takes an ExactSum.
  [[gnu::always_inline]] bool show(double plain, std::size_t how) {
    double shown = plain;
    if ((how & kRounds) != 0) {
      const double before = high;
      low = add_and_find_error(high, low);
      if (is_zero(before) && is_zero(high)) high = before;  // it may be -0
      shown = high;
      if ((how & kOfFloats) != 0) {
        if (!is_usual_float(high)) return false;
        shown = static_cast<float>(odd_towards(high, low));
      }
    }
    if (bits_of(shown) != bits_of(high)) {
      add(-shown);
      add_low(high);
    }
    high = shown;
    low = -(0.0 - low);  // never +0
    return is_exact() || (how & kIsExact) == 0;
  }
};

/// Exact, for usual numbers. Gives none if that takes a new slot.
inline double add_to_residual(double residual, double error) {
  if (is_wide(residual)) return add_in_slot(residual, error);
  const bool fits = is_zero(add_and_find_error(residual, error)) && !is_odd(residual);
  return fits ? -(0.0 - residual) : kNoResidual;
}

/// The usual case of redscope_compile_add, which gives false for any other.
[[gnu::always_inline]] inline bool add_usual(TwoWords& x, double y, double y_residual, double plain,
                                             std::size_t how) {
  if (!are_usual(x.high, x.low, y, y_residual, plain) || is_wide(x.low) || is_wide(y_residual))
    return false;
  x.add(y);
  if (!is_zero(y_residual)) x.add_low(y_residual);
  return x.show(plain, how);
}

}  // namespace redscope::compiled
