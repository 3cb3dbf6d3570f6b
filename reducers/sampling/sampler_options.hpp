#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "reducers/sampling/abreast.hpp"
#include "reducers/sampling/shuffler.hpp"
#include "reducers/trees/family.hpp"

namespace redscope {

/// Both draw each family exactly uniformly, though one trial is a different tree in each.
enum class SamplerKind {
  tuned,  ///< builds no tree, if the arithmetic `is_fixed`
  remy,   ///< the simple version: builds each tree, and evaluates it
};

inline constexpr std::array kSamplerKinds{SamplerKind::tuned, SamplerKind::remy};

constexpr std::string_view name(SamplerKind kind) {
  return kind == SamplerKind::tuned ? "tuned" : "remy";
}

struct SamplerOptions {
  Arithmetic arithmetic;
  PerFamily<bool> families;
  bool heights = false;
  SamplerKind kind = SamplerKind::tuned;
  ShuffleSizes shuffle_sizes = {};
  /// RORA trees with fewer leaves run on the stack, since their levels are too narrow to vectorise.
  /// It decides which tree a seed gives, so only tests change it.
  std::size_t least_on_queue = 2048;

  /// Whether trials run without building their trees.
  [[nodiscard]] bool uses_machines() const {
    return kind == SamplerKind::tuned && arithmetic.is_fixed();
  }

  /// Whether trials run side by side, which is quicker for a short array but gives no heights.
  [[nodiscard]] bool runs_abreast(std::size_t leaves) const {
    return uses_machines() && !heights &&
           leaves <= std::min(kMostAbreastLeaves, shuffle_sizes.most_undealt);
  }

  /// The memory that one sampler needs for each operand.
  [[nodiscard]] double bytes_per_operand() const { return uses_machines() ? 10 : 20; }
};

struct TrialResult {
  double value = 0;
  std::size_t height = 0;  ///< only if asked for
};

}  // namespace redscope
