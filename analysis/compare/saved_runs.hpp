#pragma once

#include "analysis/compare/judge.hpp"

namespace redscope {

/// Why a run under another rounding mode is no yardstick; empty if it is one.
std::string fault_as_yardstick(const InterposedRun& run);

/// Replaces a verdict that needs a yardstick, if no run gave one. `faults` say why runs did not.
void require_yardstick(const std::vector<RoundedRuns>& rounded,
                       const std::vector<std::string>& faults, ExplainResult& result);

/// The verdict on two saved runs. The further files are repeats of either, or runs of either under
/// other rounding modes.
ExplainResult explain_saved(const std::vector<std::string>& files, const RunRecord& record);

}  // namespace redscope
