#pragma once

#include "src/launch/guard/run.hpp"

// MPI libraries and launchers keep sockets, locks and shared memory in files that must stay on
// their node, and that daemons without the guard share. Such files are left in their real places.
namespace redscope::guard {

/// Whether this is in shared memory or a batch system's folder, or at or below a private file or
/// folder that was made after the run started. One that the run itself opens to others still counts
/// as private.
bool is_temporary(const Run& run, std::string_view name);

/// Whether a new file or folder is private and lies right in a temporary folder, as mkstemp's do.
bool would_be_temporary(const Run& run, std::string_view name, mode_t mode);

}  // namespace redscope::guard
