#pragma once

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/promotion.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Whether the gate is open, at run time.
tree is_open(Treatment::Gate gate, Calls& calls);

/// Gives each loop whose sums all have a gate a plain copy, which runs while that is closed. Their
/// gates are then open, as are those of all loop sums. Returns the copies' blocks.
std::set<basic_block> copy_gated_loops(Sums& sums, const CallFreeLoops& call_free, Editor& editor,
                                       Calls& calls);

}  // namespace redscope::plugin
