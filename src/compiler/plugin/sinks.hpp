#pragma once

#include "src/compiler/plugin/carriers.hpp"
#include "src/compiler/plugin/facts.hpp"

// Where a residual leaves the function's registers: stores, arguments and results.

namespace redscope::plugin {

/// The values that go where the program must see them rounded, and may be sums from elsewhere.
void find_values_to_round(const std::vector<gimple*>& statements, const Facts& facts, Sums& sums);

void write_stores(const std::vector<gimple*>& statements, const Sums& sums, const Facts& facts,
                  Editor& editor, Carriers& carriers);

/// Call it last: what only a result needs is done only if the caller wants that.
void write_calls(const std::vector<gimple*>& statements, Calls& calls, Carriers& carriers);

/// Reading a total finishes its sum. This is for the arrays that the function itself scatters into.
void finish_totals_that_are_read(const std::vector<gimple*>& statements, const Sums& sums,
                                 Editor& editor);

}  // namespace redscope::plugin
