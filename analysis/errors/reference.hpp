#pragma once

#include <memory>
#include <string>

#include "analysis/data/problem.hpp"

namespace redscope {

/// The right answer, from MPFR. It is exact for any sum or dot product. A product is carried to 256
/// bits.
class Reference {
 public:
  explicit Reference(const Problem& problem);

  [[nodiscard]] FloatType type() const { return type_; }

  /// False if the input has an infinity or a NaN.
  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] bool is_zero() const;

  /// Whether errors can be given in ulps. The ulp of 0 is the least subnormal, which is no use.
  [[nodiscard]] bool has_ulps() const { return std::isfinite(rounded()) && !is_zero(); }

  /// Rounded once to the problem's type, and to nearest whatever the problem's rounding.
  [[nodiscard]] double rounded() const;

  /// 40 significant digits.
  [[nodiscard]] std::string decimal() const;

  /// `computed` minus the exact value, in multiples of `unit`.
  [[nodiscard]] double error(double computed, double unit = 1) const;

  /// The other's exact value minus this one's.
  [[nodiscard]] double error(const Reference& other) const;

  /// Σ|x|/|Σx|, for a sum or a dot product.
  [[nodiscard]] double condition() const;

  struct Exact;
  [[nodiscard]] const Exact& exact() const { return *exact_; }

 private:
  FloatType type_;
  std::shared_ptr<Exact> exact_;
};

}  // namespace redscope
