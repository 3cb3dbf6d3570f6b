#pragma once

#include "src/launch/settings.hpp"

namespace redscope::pmpi {

bool is_spawned();

/// A job from MPI_Comm_spawn inherits its parent's variables. This gives it files of its own.
void keep_apart_from_parent(InterposerSettings& settings, std::uint64_t job);

/// Lists the spawned job's reductions as not covered in the parent's result.
void count_spawn(const char* call);

}  // namespace redscope::pmpi
