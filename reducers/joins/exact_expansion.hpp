#pragma once

#include <utility>
#include <vector>

namespace redscope {

template <class Real>
Real magnitude_of(Real value) {
  return value < 0 ? -value : value;
}

/// An exact sum in any binary type, held as terms whose bits do not overlap (Shewchuk 1997). It
/// needs rounding to nearest, and finite operands whose magnitudes have a finite sum.
template <class Real>
class ExactExpansion {
 public:
  void clear() { terms_.clear(); }

  void add(Real operand) {
    std::size_t kept = 0;
    for (Real term : terms_) {
      if (magnitude_of(operand) < magnitude_of(term)) std::swap(operand, term);
      const Real sum = operand + term;
      const Real error = term - (sum - operand);
      if (error != 0) terms_[kept++] = error;
      operand = sum;
    }
    terms_.resize(kept);
    terms_.push_back(operand);
  }

  /// Correctly rounded. There must be an operand.
  [[nodiscard]] Real rounded() const {
    std::size_t left = terms_.size() - 1;
    Real sum = terms_[left];
    Real error = 0;
    while (left > 0 && error == 0) {
      const Real term = terms_[--left];
      const Real before = std::exchange(sum, sum + term);
      error = term - (sum - before);
    }
    // If that was a tie, the terms below break it.
    const bool leans_further = left > 0 && (error < 0) == (terms_[left - 1] < 0);
    const Real neighbour = sum + 2 * error;
    return leans_further && neighbour - sum == 2 * error ? neighbour : sum;
  }

 private:
  std::vector<Real> terms_;  // the smallest first
};

}  // namespace redscope
