#pragma once

#include "src/compiler/plugin/destinations.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Finds the totals in memory that no loop sum covers: those that threads share, those in loops
/// with calls, and those whose loop is in another function.
void find_updates(const std::vector<gimple*>& statements, Destinations& destinations, Sums& sums);

/// Whether the program subtracts an operand of this addition from its result, to find the error.
bool is_compensated(gassign* addition);

}  // namespace redscope::plugin
