#pragma once

#include <optional>
#include <string>

namespace redscope {

/// Whether an x86-64 program's own code has fused multiply-adds. Empty if it cannot be read.
std::optional<bool> has_fused_code(const std::string& program);

}  // namespace redscope
