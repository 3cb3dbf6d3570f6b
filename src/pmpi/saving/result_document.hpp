#pragma once

#include <optional>
#include <string>

#include "analysis/observation/interposed_run.hpp"
#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

/// The result of `observe`, `perturb` or `fix`: what `run` has seen, and the session's settings.
/// `flip` is empty if the rank that was to flip a bit could not be asked.
Document result_document(const Session& session, InterposedRun run,
                         const std::optional<SoftError::Flip>& flip);

/// False for standard output, a pipe or a device, which can be written only once.
bool can_be_rewritten(const std::string& path);

/// Saves the document of a run that has seen nothing yet. It replaces an earlier run's document,
/// which after a crash would pass for this run's.
void save_unfinished(const InterposerSettings& settings, std::size_t ranks);

/// Saves the document of a run that is still going. It throws if it cannot.
void save_so_far(const Session& session, InterposedRun run);

}  // namespace redscope::pmpi
