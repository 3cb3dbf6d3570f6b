#pragma once

#include "analysis/observation/interposed_run.hpp"
#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

// Both write the result document, and have the redscope command name its frames and print it.
// A failure is a message, and never the program's.

/// Collective.
void report_all_ranks(Session& session);

/// Marked as partial. It makes no MPI call that needs another rank.
void report_this_rank(Session& session);

/// Replaces an earlier run's document, which after a crash would pass for this run's.
void save_unfinished(const InterposerSettings& settings, std::size_t ranks);

/// Only writes the document of a run that is still going. It throws if it cannot.
void save_so_far(const Session& session, InterposedRun run);

/// Returns once that command has ended.
void await_report();

}  // namespace redscope::pmpi
