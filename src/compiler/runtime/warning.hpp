#pragma once

#include <cstdio>

namespace redscope::compiled {

/// Says on standard error why a sum that the build made exact no longer is.
template <class... Arguments>
void warn(const char* format, Arguments... arguments) {
  char cause[512];
  std::snprintf(cause, sizeof cause, format, arguments...);
  std::fprintf(stderr, "redscope: %s, so results may depend on the ranks and threads\n", cause);
}

}  // namespace redscope::compiled
