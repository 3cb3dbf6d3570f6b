#include "reducers/exact/exact_sum.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <stdexcept>

#include "reducers/exact/float_encoding.hpp"
#include "reducers/exact/vector_sums.hpp"

namespace redscope {
namespace {

/// Below this many terms, setting up the vector code costs more than it saves.
constexpr std::size_t kFewTerms = 16;

void require_same_length(std::size_t x, std::size_t y) {
  if (x != y) throw std::invalid_argument("the two arrays of a dot product differ in length");
}

}  // namespace

void ExactSum::clear_digits() {
  // For a size that it knows, GCC writes a string instruction, which takes longer than ten terms.
  const volatile std::size_t bytes = sizeof digits_;
  std::memset(digits_.data(), 0, bytes);
}

/// Requires |integer| <= 2^53, so that it falls on two digits and loads each by at most one.
[[gnu::always_inline]] inline void ExactSum::deposit(std::int64_t integer, int exponent) {
  const auto position = static_cast<unsigned>(exponent - kLowestExponent);
  const unsigned digit = position / kDigitBits;
  const unsigned shift = position % kDigitBits;
  digits_[digit] += (integer << shift) & kDigitMask;
  digits_[digit + 1] += integer >> (kDigitBits - shift);
  begin_ = std::min(begin_, static_cast<int>(digit));
  end_ = std::max(end_, static_cast<int>(digit) + 2);
  seen_ |= kOtherFinite;
  if (++load_ > kMaxLoad) propagate_carries();
}

/// Leaves the sign in the top digit, so that a negative sum does not fill those above it.
[[gnu::noinline]] void ExactSum::propagate_carries() {
  load_ = 1;
  for (auto i = static_cast<std::size_t>(begin_); static_cast<int>(i) < end_; ++i) {
    const std::int64_t carry = digits_[i] >> kDigitBits;
    if (static_cast<int>(i) + 1 == end_) {
      if (carry == 0 || carry == -1) return;
      if (end_ == kDigits) {  // past 2^2116, which only merging a sum with itself can reach
        seen_ |= carry < 0 ? kMinusInfinity : kPlusInfinity;
        digits_[i] = carry < 0 ? -kDigitMask : kDigitMask;
        return;
      }
      ++end_;
    }
    digits_[i] &= kDigitMask;
    digits_[i + 1] += carry;
  }
}

[[gnu::always_inline]] inline void ExactSum::add_parts(const Parts& term) {
  if (!term.finite) [[unlikely]] {
    seen_ |= term.nan ? kNan : term.negative ? kMinusInfinity : kPlusInfinity;
  } else if (term.significand == 0) {
    seen_ |= term.negative ? kMinusZero : kOtherFinite;
  } else {
    deposit(term.signed_significand(), term.exponent);
  }
}

[[gnu::always_inline]] inline void ExactSum::add_product_of_parts(const Parts& x, const Parts& y) {
  const bool negative = x.negative != y.negative;
  const bool zero = x.significand == 0 || y.significand == 0;
  if (!x.finite || !y.finite) [[unlikely]] {
    seen_ |= x.nan || y.nan || zero ? kNan : negative ? kMinusInfinity : kPlusInfinity;
  } else if (zero) {
    seen_ |= negative ? kMinusZero : kOtherFinite;
  } else {
    const Int128 product = Int128{x.signed_significand()} * y.signed_significand();
    const int exponent = x.exponent + y.exponent;
    deposit(static_cast<std::int64_t>(product & ((Int128{1} << 53) - 1)), exponent);
    deposit(static_cast<std::int64_t>(product >> 53), exponent + 53);
  }
}

ExactSum& ExactSum::operator+=(double term) {
  add_parts(Parts(term));
  return *this;
}

ExactSum& ExactSum::operator+=(float term) {
  add_parts(Parts(term));
  return *this;
}

ExactSum& ExactSum::operator+=(const ExactSum& other) {
  const auto end = static_cast<std::size_t>(other.end_);
  for (auto i = static_cast<std::size_t>(other.begin_); i < end; ++i) {
    digits_[i] += other.digits_[i];
  }
  begin_ = std::min(begin_, other.begin_);
  end_ = std::max(end_, other.end_);
  seen_ |= other.seen_;
  load_ += other.load_;
  if (load_ > kMaxLoad) propagate_carries();
  return *this;
}

void ExactSum::add_product(double x, double y) { add_product_of_parts(Parts(x), Parts(y)); }
void ExactSum::add_product(float x, float y) { add_product_of_parts(Parts(x), Parts(y)); }

void ExactSum::add_scaled(std::int64_t integer, int exponent) {
  assert(exponent >= kLowestExponent && exponent <= 1984);
  deposit(integer & kDigitMask, exponent);
  deposit(integer >> kDigitBits, exponent + kDigitBits);
}

/// As `deposit`, with the bookkeeping done once. The load has room for kFewTerms above its limit.
inline void ExactSum::add_few(std::span<const double> terms) {
  const auto is_normal = [](double term) {
    return (std::bit_cast<std::uint64_t>(term) << 1 >> 53) - 1 < 2046;
  };
  auto begin = static_cast<unsigned>(begin_);
  auto end = static_cast<unsigned>(end_);
  std::size_t done = 0;
  for (; done < terms.size() && is_normal(terms[done]); ++done) {
    const auto bits = std::bit_cast<std::int64_t>(terms[done]);
    const std::int64_t flip = bits >> 63;
    const std::int64_t integer = (((bits & kDigitMask) | (kDigitMask + 1)) ^ flip) - flip;
    const auto position = static_cast<unsigned>((bits >> 52 & 2047) - 1 +
                                                kDoubleEncoding.least_exponent - kLowestExponent);
    const unsigned digit = position / kDigitBits;
    const unsigned shift = position % kDigitBits;
    digits_[digit] += (integer << shift) & kDigitMask;
    digits_[digit + 1] += integer >> (kDigitBits - shift);
    begin = std::min(begin, digit);
    end = std::max(end, digit + 2);
  }
  begin_ = static_cast<int>(begin);
  end_ = static_cast<int>(end);
  if (done > 0) seen_ |= kOtherFinite;
  load_ += static_cast<int>(done);
  if (load_ > kMaxLoad) propagate_carries();
  if (done < terms.size()) [[unlikely]]
    add_one_by_one(terms.subspan(done));
}

[[gnu::noinline]] void ExactSum::add_one_by_one(std::span<const double> terms) {
  for (const double term : terms) add_parts(Parts(term));
}

void ExactSum::add(std::span<const double> terms) {
  if (terms.size() < kFewTerms) return add_few(terms);
  add_one_by_one(terms.subspan(vector_sums::add(*this, terms)));
}

void ExactSum::add(std::span<const float> terms) {
  const std::size_t done = terms.size() < kFewTerms ? 0 : vector_sums::add(*this, terms);
  for (const float term : terms.subspan(done)) add_parts(Parts(term));
}

void ExactSum::add_every_second(std::span<const double> terms) {
  std::size_t i = terms.size() < 2 * kFewTerms ? 0 : vector_sums::add_every_second(*this, terms);
  for (; i < terms.size(); i += 2) *this += terms[i];
}

void ExactSum::add_every_second(std::span<const float> terms) {
  std::size_t i = terms.size() < 2 * kFewTerms ? 0 : vector_sums::add_every_second(*this, terms);
  for (; i < terms.size(); i += 2) *this += terms[i];
}

void ExactSum::add_products(std::span<const double> x, std::span<const double> y) {
  require_same_length(x.size(), y.size());
  std::size_t i = x.size() < kFewTerms ? 0 : vector_sums::add_products(*this, x, y);
  for (; i < x.size(); ++i) add_product(x[i], y[i]);
}

void ExactSum::add_products(std::span<const float> x, std::span<const float> y) {
  require_same_length(x.size(), y.size());
  std::size_t i = x.size() < kFewTerms ? 0 : vector_sums::add_products(*this, x, y);
  for (; i < x.size(); ++i) add_product(x[i], y[i]);
}

void ExactSum::clear() {
  if (begin_ < end_) std::fill(digits_.begin() + begin_, digits_.begin() + end_, 0);
  begin_ = kDigits;
  end_ = 0;
  load_ = 0;
  seen_ = 0;
}

}  // namespace redscope
