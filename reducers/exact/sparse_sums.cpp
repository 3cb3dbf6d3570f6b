#include "reducers/exact/sparse_sums.hpp"

#include <algorithm>

#include "reducers/exact/as_doubles.hpp"

namespace redscope {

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
