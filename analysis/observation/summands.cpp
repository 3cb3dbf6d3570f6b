#include "analysis/observation/summands.hpp"

#include "reducers/numbers/two_sum.hpp"

namespace redscope {
namespace {

/// The exponent of the lowest bit that is set.
int lowest_bit(double term) {
  const auto pattern = std::bit_cast<std::uint64_t>(term);
  const auto binade = static_cast<int>(pattern >> 52 & 0x7ff);
  // 1075 is the exponent's bias, 1023, plus the 52 bits of the fraction.
  return std::max(binade, 1) - 1075 + std::countr_zero(pattern | std::uint64_t{1} << 52);
}

int exponent_of(double size) {
  const auto binade = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52);
  return binade == 0 || binade == 0x7ff ? std::ilogb(size) : binade - 1023;
}

/// As `ulp`, for a size that is finite, but without the C library's two calls.
double last_place_of(double size, FloatType type) {
  const auto pattern = std::bit_cast<std::uint64_t>(std::max(size, smallest_normal(type)));
  return std::bit_cast<double>(pattern >> 52 << 52) * (2 * unit_roundoff(type));
}

}  // namespace

void Summands::clear() {
  high_ = -0.0;
  low_ = absolute_sum_ = 0;
  wide_.reset();
  nonzero_ = 0;
  lowest_bit_ = INT_MAX;
  is_finite_ = true;
}

void Summands::add(double term) {
  is_finite_ = is_finite_ && std::isfinite(term);
  if (term != 0) {
    absolute_sum_ += std::abs(term);
    ++nonzero_;
    lowest_bit_ = std::min(lowest_bit_, lowest_bit(term));
  }
  if (!wide_) {
    const auto [high, error] = two_sum(high_, term);
    const auto [low, lost] = two_sum(low_, error);
    if (lost == 0) {
      high_ = high;
      low_ = low;
      return;
    }
    (wide_.emplace() += high_) += low_;
  }
  *wide_ += term;
}

double Summands::total() const {
  return wide_ ? wide_->rounded() : low_ == 0 ? high_ : high_ + low_;
}

SumCheck Summands::check(double result, FloatType type, bool is_nearest) const {
  if (!is_finite_) return {.is_finite = false, .is_beyond = std::isfinite(result)};
  const double exact = total();
  double error = (result - exact) - two_sum(high_, low_).error;
  if (wide_) error = -(ExactSum(*wide_) += -result).rounded();
  error = std::isfinite(result) && !std::isnan(error) ? std::abs(error) : HUGE_VAL;

  // With unit roundoff u and A the sum of absolute values, (n - 1)uA bounds the error of any tree
  // (Jeannerod and Rump 2013). Directed rounding doubles u. The factors 1.0001 and 2.1 add a chosen
  // margin, as A is itself rounded. No tree rounds at all if the type has enough bits to reach from
  // the lowest bit of any term up to A.
  const auto additions = static_cast<double>(std::max<std::size_t>(nonzero_, 1) - 1);
  const bool never_rounds =
      nonzero_ == 0 || exponent_of(absolute_sum_) < lowest_bit_ + traits(type).precision;
  const double bound =
      never_rounds ? 0
                   : additions * unit_roundoff(type) * absolute_sum_ * (is_nearest ? 1.0001 : 2.1);
  const bool may_overflow = !(absolute_sum_ + bound <= largest_finite(type));
  // Flush-to-zero may drop a subnormal in each operand and each partial sum.
  const double flushed = 2 * (additions + 1) * smallest_normal(type);

  const double last_place = last_place_of(std::min(std::abs(exact), largest_finite(type)), type);
  const auto in_ulps = [&](double size) {
    return size == 0 ? 0 : exact == 0 ? HUGE_VAL : size / last_place;
  };
  return {
      .is_beyond = !may_overflow && error > bound + flushed,
      .ulps = in_ulps(error),
      .condition = absolute_sum_ == 0 || std::isinf(exact) ? 1 : absolute_sum_ / std::abs(exact),
      .order_ulps = nonzero_ <= 2  ? 0
                    : may_overflow ? HUGE_VAL
                                   : in_ulps(bound)};
}

}  // namespace redscope
