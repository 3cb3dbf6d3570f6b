#pragma once

#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Finds each at the outermost loop that does nothing with it but add, and an outer loop's before
/// an inner one's. One with an objection has only the steps that no other chain has. Requires
/// loop-closed SSA.
std::vector<Chain> find_chains(function* body);

/// The part of a chain that lies in an inner loop. It has no steps unless that loop carries it.
Chain part_within(const Chain& chain, Loop* loop);

/// The names that take the sum out of its loop.
std::vector<tree> results_of(const Chain& chain);

}  // namespace redscope::plugin
