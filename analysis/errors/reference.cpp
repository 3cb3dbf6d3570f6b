#include "analysis/errors/reference.hpp"

#include <array>

#include "analysis/errors/binned_sum.hpp"
#include "analysis/errors/multiprecision.hpp"

namespace redscope {
namespace {

using boost::multiprecision::mpfr_float;

/// Even 2^31 roundings at this precision stay far below the 40 digits that are reported.
constexpr mpfr_prec_t kProductBits = 256;

mpfr_ptr raw(mpfr_float& x) { return x.backend().data(); }

void reset(mpfr_float& x, mpfr_prec_t precision, double value) {
  mpfr_set_prec(raw(x), precision);
  mpfr_set_d(raw(x), value, MPFR_RNDN);
}

void add_up(const Problem& problem, Reference::Exact& exact) {
  const std::span<const double> x = problem.x();
  const std::span<const double> y = problem.y();
  std::array<BinnedSum, 2> by_sign;  // the positive terms first
  bool has_positive = false;
  double not_finite = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double factor = y.empty() ? 1 : y[i];
    const bool is_positive = std::signbit(x[i]) == std::signbit(factor);
    has_positive |= is_positive;
    BinnedSum& sizes = by_sign[is_positive ? 0 : 1];
    if (!std::isfinite(x[i]) || !std::isfinite(factor)) {
      not_finite += x[i] * factor;
    } else if (y.empty()) {
      sizes.add_size(x[i]);
    } else {
      sizes.add_size_of_product(x[i], factor);
    }
  }
  mpfr_float positive;
  mpfr_float negative;
  for (mpfr_float* total : {&positive, &negative, &exact.value}) reset(*total, BinnedSum::kBits, 0);
  by_sign[0].add_to(raw(positive));
  by_sign[1].add_to(raw(negative));
  mpfr_set(exact.upper.backend().data(), raw(positive), MPFR_RNDU);
  mpfr_set(exact.lower.backend().data(), raw(negative), MPFR_RNDU);

  const mpfr_ptr value = raw(exact.value);
  if (has_positive) {
    mpfr_sub(value, raw(positive), raw(negative), MPFR_RNDN);
  } else {
    mpfr_neg(value, raw(negative), MPFR_RNDN);  // a sum of nothing but -0 is -0
  }
  if (!std::isfinite(not_finite)) mpfr_set_d(value, not_finite, MPFR_RNDN);
  // Each result is subtracted from it later, which is quicker with no spare words.
  mpfr_prec_round(value, std::max<mpfr_prec_t>(53, mpfr_min_prec(value)), MPFR_RNDN);
}

void multiply_out(const Problem& problem, Reference::Exact& exact) {
  mpfr_float large;
  mpfr_float small;
  for (mpfr_float* part : {&large, &small, &exact.value}) reset(*part, kProductBits, 1);
  for (const double factor : problem.x()) {
    mpfr_float& part = factor == 0 ? exact.value : std::abs(factor) > 1 ? large : small;
    mpfr_mul_d(raw(part), raw(part), factor, MPFR_RNDN);
  }
  mpfr_mul(raw(exact.value), raw(exact.value), raw(large), MPFR_RNDN);
  mpfr_mul(raw(exact.value), raw(exact.value), raw(small), MPFR_RNDN);
  mpfr_abs(exact.upper.backend().data(), raw(large), MPFR_RNDU);
  mpfr_abs(exact.lower.backend().data(), raw(small), MPFR_RNDD);
}

}  // namespace

Reference::Reference(const Problem& problem)
    : type_(problem.type()), exact_(std::make_shared<Exact>()) {
  // A product of millions of factors can pass MPFR's default range of 2^±(2^30).
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_set_emax(mpfr_get_emax_max());
  if (problem.reduction() == Reduction::prod) {
    multiply_out(problem, *exact_);
  } else {
    add_up(problem, *exact_);
  }
}

bool Reference::is_finite() const { return mpfr_number_p(raw(exact_->value)) != 0; }

bool Reference::is_zero() const { return mpfr_zero_p(raw(exact_->value)) != 0; }

double Reference::rounded() const {
  const mpfr_ptr value = raw(exact_->value);
  if (type_ == FloatType::f64 || !is_finite()) return mpfr_get_d(value, MPFR_RNDN);
  // Rounding to odd keeps what the second rounding needs to know.
  const double truncated = mpfr_get_d(value, MPFR_RNDZ);
  const std::uint64_t inexact = mpfr_cmp_d(value, truncated) != 0 ? 1 : 0;
  return round_to(type_, std::bit_cast<double>(bits(truncated) | inexact));
}

std::string Reference::decimal() const {
  std::array<char, 80> text{};
  mpfr_snprintf(text.data(), text.size(), "%.40Rg", raw(exact_->value));
  return text.data();
}

double Reference::error(double computed, double unit) const {
  return to_double(exact_->error(computed) / unit);
}

double Reference::error(const Reference& other) const {
  return to_double(exact_->error(*other.exact_));
}

double Reference::condition() const {
  const Real total = exact_->upper + exact_->lower;
  return total == 0 ? 1 : to_double(total / exact_->size());
}

}  // namespace redscope
