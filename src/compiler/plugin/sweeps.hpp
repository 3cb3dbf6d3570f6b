#pragma once

#include "src/compiler/plugin/accesses.hpp"
#include "src/compiler/plugin/code.hpp"

namespace redscope::plugin {

/// Does before an innermost loop what its accesses need, a range at a time, so that the loop stays
/// as fast as it was. Returns those that it could not do. Requires scalar evolution.
std::vector<Access> write_sweeps(Loop* loop, const std::vector<Access>& accesses, Editor& editor);

}  // namespace redscope::plugin
