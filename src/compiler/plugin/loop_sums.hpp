#pragma once

#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Finds each sum at the outermost loop that does nothing with it but add. Requires loop-closed
/// SSA.
void find_loop_sums(function* body, Sums& sums);

/// For a sum in memory: the load from which a running value comes. Null if paths meet on the way.
gassign* load_behind(tree running, const LoopSum& sum);

/// Lists the sum with the reason, and keeps shadows away from it.
void leave_alone(const LoopSum& sum, const char* reason, Sums& sums);

}  // namespace redscope::plugin
