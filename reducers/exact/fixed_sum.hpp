#pragma once

#include <array>
#include <cstdint>

#include "reducers/exact/exact_sum.hpp"

namespace redscope {

/// An exact sum in 256 bits of fixed point, for a long array of which each element has few terms.
/// It takes all floats up to about 10^27, and doubles from 10^-32 on. Other terms are left to the
/// caller.
class FixedSum {
 public:
  /// The sum of no terms.
  FixedSum() = default;

  /// Makes it hold one of up to `terms` terms. If that does not fit, it holds +0 and this returns
  /// false.
  bool assign(double term, std::uint64_t terms);
  bool assign(float term, std::uint64_t terms);

  FixedSum& operator+=(const FixedSum& other) {
    const std::uint64_t mark = (words_[0] | other.words_[0]) & 1;
    __uint128_t sum = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      const std::uint64_t mask = i == 0 ? ~std::uint64_t{1} : ~std::uint64_t{0};
      sum = (sum >> 64) + (words_[i] & mask) + (other.words_[i] & mask);
      words_[i] = static_cast<std::uint64_t>(sum);
    }
    words_[0] |= mark;
    return *this;
  }

  /// These round as ExactSum does, but that an empty sum is -0.
  void round_to(double& result) const;
  void round_to(float& result) const;

  void add_to(ExactSum& sum) const;

 private:
  struct Term;

  bool assign(const Term& term, std::uint64_t terms);

  /// In two's complement, the lowest first. The lowest bit marks that some term was not -0.
  std::array<std::uint64_t, 4> words_{};
};

}  // namespace redscope
