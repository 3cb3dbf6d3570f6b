#include "reducers/exact/fixed_sum.hpp"

#include "reducers/exact/float_encoding.hpp"

namespace redscope {
namespace {

using FixedWords = std::array<std::uint64_t, 4>;

constexpr int kFixedBits = 256;
constexpr int kFixedUnit = -160;  // the exponent of the lowest bit

void negate_if(bool is_negative, FixedWords& words) {
  const std::uint64_t flip = is_negative ? ~std::uint64_t{0} : 0;
  Uint128 sum = Uint128{is_negative} << 64;
  for (std::uint64_t& word : words) {
    sum = (sum >> 64) + (word ^ flip);
    word = static_cast<std::uint64_t>(sum);
  }
}

std::uint64_t encoded_words(FixedWords words, const FloatEncoding& encoding) {
  if ((words[0] & 1) == 0) return encoding.sign;
  --words[0];
  const bool is_negative = words[3] >> 63 != 0;
  negate_if(is_negative, words);
  int top = 3;
  const auto word = [&](int i) { return i < 0 ? 0 : words[static_cast<std::size_t>(i)]; };
  while (word(top) == 0) {
    if (--top < 0) return 0;
  }
  // The top two words, with their leading bit at the 116th place.
  const int zeros = std::countl_zero(word(top));
  const Uint128 leading = (Uint128{word(top)} << 64 | word(top - 1)) << zeros;
  const bool is_sticky = (leading & 4095) != 0 || (word(top - 2) | word(top - 3)) != 0;
  return (is_negative ? encoding.sign : 0) |
         encoding.round(leading >> 12 | (is_sticky ? 1 : 0),
                        kFixedUnit + 64 * (top - 1) - zeros + 12);
}

}  // namespace

struct FixedSum::Term : ExactSum::Parts {
  using Parts::Parts;
};

inline bool FixedSum::assign(const Term& term, std::uint64_t terms) {
  words_ = {term.significand == 0 && term.negative ? 0U : 1U};
  if (term.significand == 0) return true;
  const int spare = std::countr_zero(static_cast<std::uint64_t>(term.significand));
  const auto significand = static_cast<std::uint64_t>(term.significand) >> spare;
  const int lowest = term.exponent + spare - kFixedUnit;
  const int end = lowest + static_cast<int>(std::bit_width(significand));
  if (!term.finite || lowest < 1 || end + static_cast<int>(std::bit_width(terms)) >= kFixedBits)
    return false;
  const Uint128 shifted = Uint128{significand} << lowest % 64;
  const auto first = static_cast<std::size_t>(lowest / 64);
  words_[0] = 0;
  words_[first] = static_cast<std::uint64_t>(shifted);
  if (first + 1 < words_.size()) words_[first + 1] = static_cast<std::uint64_t>(shifted >> 64);
  negate_if(term.negative, words_);
  words_[0] |= 1;
  return true;
}

bool FixedSum::assign(double term, std::uint64_t terms) { return assign(Term(term), terms); }
bool FixedSum::assign(float term, std::uint64_t terms) { return assign(Term(term), terms); }

void FixedSum::round_to(double& result) const {
  result = std::bit_cast<double>(encoded_words(words_, kDoubleEncoding));
}

void FixedSum::round_to(float& result) const {
  result = std::bit_cast<float>(static_cast<std::uint32_t>(encoded_words(words_, kFloatEncoding)));
}

void FixedSum::add_to(ExactSum& sum) const {
  if ((words_[0] & 1) == 0) {
    sum += -0.0;
    return;
  }
  // A word that is read as negative has borrowed from the next.
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const int exponent = kFixedUnit + 64 * static_cast<int>(i);
    sum.add_scaled(static_cast<std::int64_t>(i == 0 ? words_[0] - 1 : words_[i]), exponent);
    if (i > 0 && words_[i - 1] >> 63 != 0) sum.add_scaled(1, exponent);
  }
}

}  // namespace redscope
