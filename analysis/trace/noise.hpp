#pragma once

#include <cmath>

#include "analysis/trace/statement.hpp"

// How far rounding may have moved a value between two runs. It is an estimate: two draws of
// rounding errors, carried through each formula to first order, with their signs.

namespace redscope::traced {

struct Noise {
  double scatter = 0;  ///< its errors have either sign
  double drift = 0;    ///< its errors all point away from zero, as those of equal terms add up

  [[nodiscard]] double size() const { return std::max(std::abs(scatter), std::abs(drift)); }
  [[nodiscard]] bool is_zero() const { return scatter == 0 && drift == 0; }

  [[nodiscard]] Noise at_most(double most) const {
    if (size() <= most) return *this;
    return std::isfinite(size()) ? *this * (most / size()) : Noise{most, most};
  }

  friend Noise operator+(Noise a, Noise b) { return {a.scatter + b.scatter, a.drift + b.drift}; }
  friend Noise operator*(Noise a, double factor) {
    return a.is_zero() ? a : Noise{a.scatter * factor, a.drift * factor};
  }
};

struct NoisyValue {
  double value = 0;
  Noise noise = {};
};

constexpr double unit_roundoff(bool is_float) { return is_float ? 0x1p-24 : 0x1p-53; }

/// Draws errors, the same ones in each comparison.
class Rounding {
 public:
  /// Of up to `size`, with its sign for the drift.
  Noise error(double size);

  /// The formula's result. Its own operations round only if `rounds`, and a conversion to float
  /// only if `narrows` too.
  NoisyValue evaluate(const Statement& statement, std::span<const NoisyValue> operands, bool rounds,
                      bool narrows = true);

 private:
  std::uint64_t state_ = 1;
};

}  // namespace redscope::traced
