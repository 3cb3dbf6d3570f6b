#pragma once

#include "analysis/observation/observations.hpp"
#include "src/pmpi/host/session.hpp"

// The end of a run: the result document is saved, and the redscope command names its frames and
// prints it. Only the first of MPI_Finalize, MPI_Abort and exit reports. A failure to report is a
// message, and does not change the program's status.

namespace redscope::pmpi {

/// Adds what this rank has recorded outside the session's ledger.
using AddObservations = void (*)(Observations& seen);

/// Call it once, as the session starts. Before that, the functions below do nothing.
void schedule_report(Session& session, AddObservations add_observations);

/// Reports what all ranks have seen. Collective.
void report_at_finalize();

/// Before MPI_Abort, and at exit: reports what this rank has seen, marked as partial. It makes no
/// MPI call that needs another rank.
void report_early_end();

}  // namespace redscope::pmpi
