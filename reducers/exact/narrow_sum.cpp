#include "reducers/exact/narrow_sum.hpp"

#include <algorithm>

namespace redscope {

NarrowSum::NarrowSum(const ExactSum& sum)
    : begin_(static_cast<std::int16_t>(sum.begin_)),
      end_(static_cast<std::int16_t>(sum.end_)),
      seen_(sum.seen_) {
  if (begin_ >= end_) return;
  // One more digit takes the carries. The top two of an ExactSum are left to that.
  if (++end_ > ExactSum::kDigits - 2) spoil();
  if (!fits()) return;
  std::int64_t carry = 0;
  std::size_t own = 0;
  for (auto i = static_cast<std::size_t>(begin_); static_cast<int>(i) < sum.end_; ++i) {
    carry += sum.digits_[i];
    digits_[own++] = carry & ExactSum::kDigitMask;
    carry >>= ExactSum::kDigitBits;
  }
  digits_[own] = carry;
}

void NarrowSum::spoil() {
  begin_ = 0;
  end_ = ExactSum::kDigits;
}

NarrowSum& NarrowSum::operator+=(const NarrowSum& other) {
  const NarrowSum before = *this;
  begin_ = std::min(begin_, other.begin_);
  end_ = std::max(end_, other.end_);
  seen_ |= other.seen_;
  digits_ = {};
  if (!fits()) return *this;
  const auto digit_of = [](const NarrowSum& sum, int i) {
    return i >= sum.begin_ && i < sum.end_ ? sum.digits_[static_cast<std::size_t>(i - sum.begin_)]
                                           : 0;
  };
  std::int64_t carry = 0;
  for (int i = begin_; i < end_; ++i) {
    carry += digit_of(before, i) + digit_of(other, i);
    digits_[static_cast<std::size_t>(i - begin_)] =
        i + 1 < end_ ? carry & ExactSum::kDigitMask : carry;
    carry >>= ExactSum::kDigitBits;
  }
  return *this;
}

void NarrowSum::copy_to(ExactSum& sum) const {
  sum.clear();
  sum.seen_ = seen_;
  if (begin_ >= end_) return;
  sum.begin_ = begin_;
  sum.end_ = end_;
  sum.load_ = 2;
  std::int64_t* const digits = &sum.digits_[static_cast<std::size_t>(begin_)];
  for (int i = 0; i < end_ - begin_; ++i) digits[i] = digits_[static_cast<std::size_t>(i)];
  // Rounding is quickest if the top digit holds more than the sign.
  for (int top = end_ - begin_ - 1; top > 1 && (digits[top] == 0 || digits[top] == -1); --top) {
    digits[top - 1] += digits[top] << ExactSum::kDigitBits;
    digits[top] = 0;
    --sum.end_;
  }
}

}  // namespace redscope
