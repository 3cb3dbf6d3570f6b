#include "src/input/vtk/point_groups.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace redscope {
namespace {

/// With the index of each, in rising order.
template <class Key, class KeyOf>
std::vector<std::pair<Key, std::uint32_t>> sorted_keys(std::size_t count, KeyOf key_of) {
  std::vector<std::pair<Key, std::uint32_t>> sorted(count);
  for (std::uint32_t i = 0; i < count; ++i) sorted[i] = {key_of(i), i};
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  return sorted;
}

}  // namespace

Grouping group_by_key(const std::vector<GroupKey>& keys) {
  Grouping grouping{std::vector<std::uint32_t>(keys.size())};
  const auto sorted = sorted_keys<GroupKey>(keys.size(), [&](std::size_t i) { return keys[i]; });
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].first != sorted[i - 1].first) ++grouping.count;
    grouping.group_of[sorted[i].second] = grouping.count - 1;
  }
  return grouping;
}

PointSpread::PointSpread(std::span<const double> xyz) {
  double dimensions = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (std::size_t i = axis; i < xyz.size(); i += 3) {
      if (!std::isfinite(xyz[i])) continue;
      least = std::min(least, xyz[i]);
      most = std::max(most, xyz[i]);
    }
    size = std::max(size, most - least);
    dimensions += most > least ? 1 : 0;
  }
  if (dimensions > 0)
    spacing = size / std::pow(static_cast<double>(xyz.size()) / 3, 1 / dimensions);
}

Grouping group_by_position(std::span<const double> xyz, double absolute, double relative) {
  constexpr double kLongestRow = 16;  // in tolerances
  std::vector<GroupKey> keys(xyz.size() / 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto sorted = sorted_keys<double>(keys.size(), [&](std::size_t point) {
      const double x = xyz[3 * point + axis];
      return std::isnan(x) ? HUGE_VAL : x;
    });
    std::uint64_t row = 0;
    for (std::size_t i = 0, start = 0; i < sorted.size(); ++i) {
      const auto [x, point] = sorted[i];
      const double tolerance = absolute + (std::isinf(x) ? 0 : relative * std::abs(x));
      if (i > 0 && (x - sorted[i - 1].first > tolerance ||
                    x - sorted[start].first > kLongestRow * tolerance)) {
        start = i;
        ++row;
      }
      if (axis == 0) keys[point].second = row;
      if (axis > 0) keys[point].first |= row << 32 * (axis - 1);
    }
  }
  return group_by_key(keys);
}

}  // namespace redscope
