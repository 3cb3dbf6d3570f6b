#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "reducers/trees/tree.hpp"

namespace redscope {

enum class Layout { block, cyclic };

inline constexpr std::array kLayouts{Layout::block, Layout::cyclic};

constexpr std::string_view name(Layout layout) {
  return layout == Layout::block ? "block" : "cyclic";
}

/// How an array is divided among ranks. Each rank reduces its share from left to right.
struct Partition {
  std::size_t ranks = 1;
  Layout layout = Layout::block;

  /// Each rank's result. A rank with no share gives the identity.
  [[nodiscard]] std::vector<double> partial_results(std::span<const double> operands,
                                                    Arithmetic arithmetic) const;

  /// The tree over all `count` operands that `over_ranks` makes of the ranks' own loops.
  [[nodiscard]] Tree whole_tree(const Tree& over_ranks, std::size_t count) const;

  bool operator==(const Partition&) const = default;
};

}  // namespace redscope
