#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/observation/ledger.hpp"

namespace redscope::pmpi {

/// The module that holds an address. Code that is in none, as a JIT's, gets "?" and offset 0.
Frame frame_at(const void* address);

/// The interposer's own file.
std::string own_path();

/// Grows whenever the program loads a module. It is cheap.
std::uint64_t modules_ever_loaded();

/// A handle of a loaded module whose file's name starts so, or null.
void* open_if_loaded(std::string_view file);

enum class Modules {
  all,
  /// Those named like an OpenMP or BLAS library. While a process starts or ends, a look into a
  /// library that needs the interposer would run that one's constructors out of turn.
  thread_runtimes,
};

/// The distinct definitions in other modules. Unlike RTLD_NEXT, this sees a library that Python or
/// a plug-in has loaded privately.
std::vector<void*> other_definitions(const char* symbol, Modules among = Modules::all);

}  // namespace redscope::pmpi
