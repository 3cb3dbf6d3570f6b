#include "analysis/files/index_ranges.hpp"

#include <algorithm>

namespace redscope {
namespace {

/// Enough for the edges of 64 ranks' blocks along one axis.
constexpr std::size_t kMostRanges = 128;

}  // namespace

void IndexRanges::add(std::uint64_t first, std::uint64_t last) {
  if (!ranges_.empty() && first >= ranges_.back().first &&
      first <= ranges_.back().second + reach_) {
    ranges_.back().second = std::max(ranges_.back().second, last);
    return;
  }
  const auto begin = std::ranges::partition_point(
      ranges_, [&](const Range& range) { return range.second + reach_ < first; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= last + reach_; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->second);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
  if (ranges_.size() <= kMostRanges) return;
  reach_ *= 2;
  for (const auto& [from, to] : std::exchange(ranges_, {})) add(from, to);
}

}  // namespace redscope
