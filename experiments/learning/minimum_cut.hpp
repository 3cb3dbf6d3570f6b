#pragma once

#include "experiments/datasets/datasets.hpp"

namespace redscope::learning {

/// The exact minimum between the first two terminals, as a maximum flow.
double minimum_cut(const Graph& graph);

}  // namespace redscope::learning
