#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace redscope {

/// Items that are the same share a number. The numbers count from 0, in the order of the keys.
struct Grouping {
  std::vector<std::uint32_t> group_of;
  std::uint32_t count = 0;
};

using GroupKey = std::pair<std::uint64_t, std::uint64_t>;

Grouping group_by_key(const std::vector<GroupKey>& keys);

/// The longest side of the box around points, which are x, y and z in turn, and their mean spacing.
struct PointSpread {
  explicit PointSpread(std::span<const double> xyz);

  double size = 0;
  double spacing = 0;
};

/// Groups the points that are within `absolute` + `relative` × their size of each other on every
/// axis, in the order of z, y and x. A row of near values is cut where it grows long, which may
/// part two that are near. O(n log n).
Grouping group_by_position(std::span<const double> xyz, double absolute, double relative);

}  // namespace redscope
