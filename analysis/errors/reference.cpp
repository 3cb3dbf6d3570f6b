#include "analysis/errors/reference.hpp"

#include <array>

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

/// The bits from the top of the largest finite value down to the last place of the smallest.
mpfr_prec_t bits_spanned(std::span<const double> values) {
  double largest = 0;
  double smallest = std::numeric_limits<double>::max();
  for (const double value : values) {
    if (value == 0 || !std::isfinite(value)) continue;
    largest = std::max(largest, std::abs(value));
    smallest = std::min(smallest, std::abs(value));
  }
  return largest == 0 ? 0 : std::ilogb(largest) - std::ilogb(smallest) + 53;
}

void add_up(const Problem& problem, Reference::Exact& exact) {
  constexpr mpfr_prec_t kCarryBits = 32;  // there are fewer than 2^32 terms
  const mpfr_prec_t precision = bits_spanned(problem.x()) + bits_spanned(problem.y()) + kCarryBits;
  mpfr_float term;
  mpfr_float positive;
  mpfr_float negative;
  reset(term, 106, 0);
  for (mpfr_float* total : {&positive, &negative, &exact.value}) reset(*total, precision, -0.0);
  for (std::size_t i = 0; i < problem.count(); ++i) {
    mpfr_set_d(raw(term), problem.x()[i], MPFR_RNDN);
    if (!problem.y().empty()) mpfr_mul_d(raw(term), raw(term), problem.y()[i], MPFR_RNDN);
    mpfr_float& total = mpfr_signbit(raw(term)) ? negative : positive;
    mpfr_add(raw(total), raw(total), raw(term), MPFR_RNDN);
  }
  mpfr_add(raw(exact.value), raw(positive), raw(negative), MPFR_RNDN);
  mpfr_abs(exact.upper.backend().data(), raw(positive), MPFR_RNDU);
  mpfr_abs(exact.lower.backend().data(), raw(negative), MPFR_RNDU);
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
