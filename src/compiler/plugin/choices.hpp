#pragma once

#include "src/compiler/plugin/facts.hpp"

namespace redscope::plugin {

/// Finds the function's sums, chooses what to do with each, and lists them. It changes no code.
Sums choose_sums(const std::vector<gimple*>& statements, Facts& facts);

}  // namespace redscope::plugin
