#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// Makes a function's sums exact, and has their shadows follow the values. Returns the clean-ups
/// that GCC must run next.
unsigned make_sums_exact(function* body);

}  // namespace redscope::plugin
