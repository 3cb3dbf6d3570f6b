#pragma once

#include <array>
#include <span>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/random/random_lanes.hpp"
#include "reducers/sampling/abreast.hpp"

namespace redscope {

/// Draws the orders that Shuffler gives, for a short array and several trials at once.
struct ShortShuffler {
  /// Enough to hide a draw that waits for the one before. More would crowd the cache.
  static constexpr std::size_t kTrials = 4;
  using Results = std::array<TwoLanes, kTrials / 2>;

  /// Returns the left-to-right results, and writes the orders from `drawn` on unless that is null.
  Results shuffle(std::span<const double> values, std::span<RandomLanes, kTrials> random,
                  Arithmetic arithmetic, TrialPair* drawn);

  alignas(64) std::array<std::array<double, kAbreastRoom>, kTrials> undrawn;
};

}  // namespace redscope
