#pragma once

#include <set>

#include "analysis/compare/restarted_text.hpp"
#include "src/launch/run_output.hpp"

namespace redscope {

struct FoundRestart : Restart {
  /// The files that the restart reads, and only one of the two runs writes, by their origins.
  std::set<std::string> checkpoints = {};
};

/// Tells from the first runs of two settings whether one goes on from a checkpoint. `other_text` is
/// called only if that matters.
FoundRestart find_restart(const RunOutput& reference, const Printout& reference_text,
                          const RunOutput& other, const std::function<Printout()>& other_text);

}  // namespace redscope
