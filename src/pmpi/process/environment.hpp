#pragma once

#include <dlfcn.h>

#include <cstdlib>

namespace redscope::pmpi {

/// By the C library's setenv. Bash has one of its own, which does not work before its main.
inline void set_variable(const char* name, const char* value) {
  const auto set = reinterpret_cast<decltype(&setenv)>(dlsym(RTLD_NEXT, "setenv"));
  (set != nullptr ? set : &setenv)(name, value, 1);
}

}  // namespace redscope::pmpi
