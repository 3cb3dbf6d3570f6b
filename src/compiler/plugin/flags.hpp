#pragma once

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/destinations.hpp"
#include "src/compiler/plugin/sums.hpp"

// The runtime's flags, which open the gates of sums.

namespace redscope::plugin {

/// Whether the gate is open, at run time.
tree is_open(Treatment::Gate gate, Calls& calls);

/// Raises those that the function's sums call for, as it starts or as its file is loaded.
void raise_flags(const Sums& sums, const Destinations& destinations, basic_block entry,
                 Editor& editor);

/// Call it at the end of the file.
void write_flags_of_file();

}  // namespace redscope::plugin
