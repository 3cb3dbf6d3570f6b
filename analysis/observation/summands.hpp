#pragma once

#include <climits>
#include <cstddef>
#include <optional>

#include "reducers/exact/exact_sum.hpp"

namespace redscope {

/// The error of a computed sum, and whether rounding can explain it.
struct SumCheck {
  bool is_finite = true;   ///< of the operands; the figures below need it
  bool is_beyond = false;  ///< no tree of correctly rounded additions gives this result
  double ulps = 0;         ///< the size of the error; infinite for any error in a zero sum
  double condition = 1;
  double order_ulps = 0;  ///< a bound on the error of any order; 0 if all orders agree
};

/// The operands of one sum. Needs the default floating-point environment.
class Summands {
 public:
  void clear();
  void add(double term);

  /// The exact sum, rounded to a double.
  [[nodiscard]] double total() const;

  [[nodiscard]] double absolute_sum() const { return absolute_sum_; }

  /// `is_nearest` is false if the sum may have been rounded in another direction.
  [[nodiscard]] SumCheck check(double result, FloatType type, bool is_nearest) const;

 private:
  // The sum is high_ + low_ until two doubles cannot hold it, and then wide_.
  double high_ = -0.0;
  double low_ = 0;
  std::optional<ExactSum> wide_;
  double absolute_sum_ = 0;
  std::size_t nonzero_ = 0;
  int lowest_bit_ = INT_MAX;
  bool is_finite_ = true;
};

}  // namespace redscope
