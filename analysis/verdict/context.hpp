#pragma once

#include "analysis/verdict/paired_calls.hpp"

namespace redscope {

/// Fills in what a value's place among the others shows: whether it is a result, part of the
/// set-up, unused, or after a branch. They must have their yardsticks.
void set_context(const Experiments& experiments, const PairedCalls& calls, Values& values);

/// Whether rounding was seen to change the length of a loop, or had taken its values' digits by
/// then.
bool is_branch_rounding(const Experiments& experiments, const PairedCalls& calls,
                        const Values& values);

}  // namespace redscope
