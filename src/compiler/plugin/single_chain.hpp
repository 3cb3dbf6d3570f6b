#pragma once

#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Proves that on every path each step adds to the newest value of the sum, and that the newest is
/// the one that leaves the loop. The result is then the start plus every term that was reached.
bool is_single_chain(const Chain& sum);

}  // namespace redscope::plugin
