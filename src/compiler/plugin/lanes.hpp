#pragma once

#include "src/compiler/plugin/operations.hpp"

// A row's order no longer matters, so two of its terms can be added at once, in a vector.

namespace redscope::plugin {

struct Lanes {
  Total total;                               ///< the variables that hold the row so far
  std::vector<std::pair<tree, bool>> terms;  ///< of one round, and whether each is subtracted
};

/// Whether the loop only computes, in a straight line, so that rounds can be tried and dropped.
bool can_run_in_lanes(const Loop* loop);

/// Writes a copy of the loop that takes two rounds at a time, and has the loop itself start where
/// that ends. The copy does not test its sums. So it runs only if no exception traps, and after an
/// unusual sum it puts the flags back and leaves the whole row to the loop. `environment` is a
/// variable that holds what the runtime's `environment` gave.
void write_lanes(Loop* loop, const std::vector<Lanes>& rows, tree environment, Code& code);

}  // namespace redscope::plugin
