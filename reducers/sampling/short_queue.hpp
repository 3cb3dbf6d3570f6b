#pragma once

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/sampling/abreast.hpp"
#include "reducers/sampling/step_lanes.hpp"

namespace redscope {

/// Gives QueueMachine's results for a short array, whose levels are too narrow to vectorise. Trial
/// `first` and the next one have a lane each. It uses up `pair`.
TwoLanes run_short_queues(const StepLanes& steps, std::size_t first, TrialPair& pair,
                          Arithmetic arithmetic);

}  // namespace redscope
