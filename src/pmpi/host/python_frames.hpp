#pragma once

#include <string>
#include <vector>

#include "analysis/observation/observations.hpp"

namespace redscope::pmpi {

/// Up to `depth` of the frames that this thread runs in CPython, the innermost first; none in any
/// other program. It waits for the interpreter's lock, so hold no lock of ours.
std::vector<Frame> python_frames(std::size_t depth);

/// Whether a module is the interpreter or mpi4py, whose own frames tell no two calls apart.
bool is_python_itself(const std::string& module);

}  // namespace redscope::pmpi
