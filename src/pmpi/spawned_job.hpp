#pragma once

#include "src/launch/settings.hpp"

namespace redscope::pmpi {

/// A job from MPI_Comm_spawn inherits its parent's variables. This gives it files of its own.
void keep_apart_if_spawned(InterposerSettings& settings);

/// Says in the parent's result that a job is missing from it.
void count_spawn(const char* call);

}  // namespace redscope::pmpi
