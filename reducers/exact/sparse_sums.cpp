#include "reducers/exact/sparse_sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace redscope {
namespace {

constexpr double kGreatest = std::numeric_limits<double>::max();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// By the bits, since a comparison could raise a flag or take a subnormal number for zero.
std::uint64_t magnitude_of(double value) { return std::bit_cast<std::uint64_t>(value) << 1; }

/// Takes doubles off the sum until nothing is left. Added up, they give it again.
template <class Take>
void take_apart(ExactSum& sum, Take take) {
  double part = sum.rounded();
  do {
    if (magnitude_of(part) >= magnitude_of(kInfinity)) {
      // Unless a term is infinite, the sum has only overflowed, and may yet come back.
      ExactSum rest = sum;
      rest += -part;
      if (magnitude_of(rest.rounded()) > magnitude_of(kInfinity)) return take(part);
      part = std::copysign(kGreatest, part);
    }
    take(part);
    sum += -part;
    part = sum.rounded();
  } while (magnitude_of(part) != 0);
}

}  // namespace

void SparseSums::add(std::size_t index, double term) {
  constexpr std::size_t kFewTerms = 1024;
  terms_.push_back({index, term});
  if (terms_.size() > 2 * condensed_ + kFewTerms) condense();
}

void SparseSums::for_each(const std::function<void(std::size_t, ExactSum&)>& visit) {
  const auto fresh = terms_.begin() + static_cast<std::ptrdiff_t>(condensed_);
  std::ranges::sort(fresh, terms_.end(), {}, &Term::index);
  std::ranges::inplace_merge(terms_, fresh, {}, &Term::index);
  ExactSum sum;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    sum += terms_[i].value;
    if (i + 1 < terms_.size() && terms_[i + 1].index == terms_[i].index) continue;
    visit(terms_[i].index, sum);
    sum.clear();
  }
}

void SparseSums::condense() {
  std::vector<Term> fewer;
  for_each([&](std::size_t index, ExactSum& sum) {
    take_apart(sum, [&](double part) { fewer.push_back({index, part}); });
  });
  terms_ = std::move(fewer);
  condensed_ = terms_.size();
}

}  // namespace redscope
