#pragma once

#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Finds every total in memory that is loaded, added to and stored. Requires dominators.
std::vector<Update> find_updates(const std::vector<gimple*>& statements);

}  // namespace redscope::plugin
