#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace redscope {

/// A set of indices as a few ranges. If there would be too many, those that lie close are joined.
class IndexRanges {
 public:
  using Range = std::pair<std::uint64_t, std::uint64_t>;  ///< the first index and the last

  void add(std::uint64_t first, std::uint64_t last);

  /// In rising order. Each starts and ends at an index that was added.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

  /// False once a range may hold indices that were not added.
  [[nodiscard]] bool is_exact() const { return reach_ == 1; }

 private:
  std::vector<Range> ranges_;
  std::uint64_t reach_ = 1;  // indices this close share a range
};

}  // namespace redscope
