#pragma once

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/promotion.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Gives each loop whose sums all have a gate a plain copy, which runs while that is closed. If
/// they have the same gate, it is then open. A loop sum never tests its own. Returns the copies'
/// blocks.
std::set<basic_block> copy_gated_loops(Sums& sums, const CallFreeLoops& call_free, Editor& editor,
                                       Calls& calls);

}  // namespace redscope::plugin
