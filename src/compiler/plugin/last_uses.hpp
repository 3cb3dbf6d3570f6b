#pragma once

#include <vector>

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// A step of an exact sum writes over its running value's wide residual. Given those values, this
/// finds each of them, or of their originals, that is still needed after it is copied or added to.
std::vector<tree> outliving(std::vector<tree> running_values);

}  // namespace redscope::plugin
