#pragma once

#include "src/compiler/plugin/shadows.hpp"

namespace redscope::plugin {

/// Passes shadows with a function's arguments and result, and forgets those in memory that was lent
/// to code that was not rebuilt. The caller offers a record to one function, by its address, and
/// only that function can claim it. Call it last, when no other shadow will be asked for.
void write_calls(const std::vector<gimple*>& statements, const Carriers& carriers, Editor& editor,
                 Shadows& shadows);

}  // namespace redscope::plugin
