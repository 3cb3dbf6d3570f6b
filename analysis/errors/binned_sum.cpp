#include "analysis/errors/binned_sum.hpp"

namespace redscope {

void BinnedSum::add_to(mpfr_ptr total) const {
  MPFR_DECL_INIT(half, 64);
  for (int exponent = kLowestExponent; exponent <= kHighestExponent; ++exponent) {
    Wide rest = bins_[static_cast<std::size_t>(exponent - kLowestExponent)];
    for (int shift = 0; rest != 0; shift += 64, rest >>= 64) {
      mpfr_set_ui_2exp(half, static_cast<std::uint64_t>(rest), exponent + shift, MPFR_RNDN);
      mpfr_add(total, total, half, MPFR_RNDN);
    }
  }
}

}  // namespace redscope
