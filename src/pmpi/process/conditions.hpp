#pragma once

#include "src/pmpi/host/session.hpp"

// Sets the rounding mode and the threads that were asked for, and fills in the RunConditions.
// None of these may be called under a DefaultFloatEnvironment, which hides the program's mode.
namespace redscope::pmpi {

/// At the start of a process, or before that if a library's constructor starts a thread. It does
/// nothing the second time.
void impose_first_conditions();

/// After MPI_Init, in the program's thread.
void impose_conditions(Session& session);

/// Looks at this thread's rounding mode, and returns what `rounds_to_nearest` would.
bool note_conditions(Session& session);

void note_final_conditions(Session& session);

/// False if the library may have rounded this thread's last call in another direction.
bool rounds_to_nearest(const Session& session);

}  // namespace redscope::pmpi
