#pragma once

#include <string_view>

namespace redscope::pmpi {

/// Prints "redscope: ..." on standard error.
void say(std::string_view message);

/// For an error of the interposer's own, which would leave the other ranks waiting.
[[noreturn]] void abort_job(std::string_view cause);

}  // namespace redscope::pmpi
