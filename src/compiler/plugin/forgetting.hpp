#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// The pass over the program's ordinary loads and stores. A copy takes residuals along, and any
/// other store forgets those that it overwrites, even with equal bits. So does a loop that reads an
/// array: the sums in it are finished, and a restart from a file would not have their residuals.
unsigned follow_memory(function* body);

}  // namespace redscope::plugin
