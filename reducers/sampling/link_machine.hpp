#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/sampling/abreast.hpp"
#include "reducers/sampling/step_lanes.hpp"

namespace redscope {

/// Gives StackMachine's results, for a short array and several trials at once. A subtree's value
/// takes the place of its last leaf, which links to the subtree before it, so nothing is pushed.
struct LinkMachine {
  /// Gives each trial the operands in their order.
  void load(std::span<const double> operands);

  /// Uses up `pairs`.
  Abreast<double> run(const StepLanes& steps, Arithmetic arithmetic);

  TrialPairs pairs;
  /// As in `pairs`: the offset of the subtree before each one.
  std::array<std::array<std::uint16_t, 2 * kAbreastRoom>, kAbreast / 2> links;
  /// The offset of the last leaf under each join.
  Abreast<std::array<std::uint16_t, kAbreastRoom>> last_leaves;
};

}  // namespace redscope
