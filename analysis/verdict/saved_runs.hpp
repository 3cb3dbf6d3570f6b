#pragma once

#include "analysis/verdict/experiments.hpp"
#include "analysis/verdict/explain_result.hpp"

namespace redscope {

/// The verdict of `explain` from results of `observe`: two ordinary runs, and then either of them
/// again, as it is or under another rounding mode.
ExplainResult explain_saved(const std::vector<std::string>& files, const RunRecord& record);

/// Why a run under another rounding mode is no yardstick, if it is none.
std::optional<Ground> fault_as_yardstick(const JudgedRun& run);

}  // namespace redscope
