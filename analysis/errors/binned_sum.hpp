#pragma once

#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace redscope {

/// The exact total of the sizes of finite doubles, or of their products. MPFR is slow for each
/// term, so terms of one exponent are first added as integers. It shares no code with ExactSum,
/// which is measured against it.
class BinnedSum {
 public:
  /// Enough for any total, from the square of the least subnormal to 2^64 of the largest products.
  static constexpr mpfr_prec_t kBits = 4300;

  void add_size(double term) {
    const Parts parts(term);
    bin(parts.exponent) += parts.significand;
  }

  /// In two halves, since a bin would overflow after 2^22 whole products.
  void add_size_of_product(double x, double y) {
    const Parts left(x);
    const Parts right(y);
    const Wide product = Wide{left.significand} * right.significand;
    bin(left.exponent + right.exponent) += static_cast<std::uint64_t>(product);
    bin(left.exponent + right.exponent + 64) += product >> 64;
  }

  /// `total` must have `kBits` for this to be exact.
  void add_to(mpfr_ptr total) const;

 private:
  __extension__ using Wide = unsigned __int128;

  static constexpr int kLowestExponent = 2 * -1074;
  static constexpr int kHighestExponent = 2 * 971 + 64;

  /// The size is significand * 2^exponent.
  struct Parts {
    explicit Parts(double x) {
      constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << 52;
      const auto word = std::bit_cast<std::uint64_t>(x);
      const auto biased = static_cast<int>(word >> 52 & 0x7ff);
      significand = word % kHiddenBit + (biased == 0 ? 0 : kHiddenBit);
      exponent = std::max(biased, 1) - 1075;
    }

    std::uint64_t significand;
    int exponent;
  };

  Wide& bin(int exponent) { return bins_[static_cast<std::size_t>(exponent - kLowestExponent)]; }

  std::vector<Wide> bins_ = std::vector<Wide>(kHighestExponent - kLowestExponent + 1);
};

}  // namespace redscope
