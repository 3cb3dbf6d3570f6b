#pragma once

#include <cstdint>

#include "src/pmpi/host/loaded_modules.hpp"

// The threads of OpenMP and of the BLAS libraries.
namespace redscope::pmpi {

/// Sets the variables that these runtimes read when they are loaded.
void ask_for_one_thread();

/// For the runtimes that have read their variables already.
void set_one_thread(Modules among);

/// OpenMP keeps its count for each thread, so a new thread has to set it again.
void keep_one_thread();

/// The most threads that any loaded runtime would use.
std::uint64_t most_threads(Modules among);

}  // namespace redscope::pmpi
