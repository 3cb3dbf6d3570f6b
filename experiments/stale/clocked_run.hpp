#pragma once

#include "experiments/learning/outcome.hpp"
#include "experiments/stale/clockings.hpp"
#include "experiments/stale/worker.hpp"

namespace redscope::learning {

/// Collective. Runs the passes, and leaves `quality` to the caller. `seed` picks the trees and the
/// background load.
Outcome run_clocks(const Group& group, Worker& worker, const Clocking& clocking,
                   std::uint64_t passes, const Reducer& reducer, std::uint64_t seed);

}  // namespace redscope::learning
