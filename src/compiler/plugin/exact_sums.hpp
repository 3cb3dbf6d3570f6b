#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// The pass that rewrites a function's sums, and has residuals follow them to memory and to calls.
unsigned make_sums_exact(function* body);

}  // namespace redscope::plugin
