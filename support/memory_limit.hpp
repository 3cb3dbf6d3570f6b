#pragma once

#include <string_view>

namespace redscope {

/// The bytes this process may use: the least of the machine's memory, its control group's limit
/// and its own resource limits.
double memory_limit();

/// Throws a UserError if `bytes` cannot fit. Call it before allocating; `what` is the subject of
/// the message, such as "1e12 values".
void require_memory(double bytes, std::string_view what);

}  // namespace redscope
