#pragma once

#include "analysis/compare/vary_result.hpp"
#include "src/launch/outputs/read_outputs.hpp"

// What `check` does to have a baseline's text and a run's read alike.
namespace redscope {

/// The baseline's lines, with the same ones left out as in a run.
Printout printout_of(const Baseline& baseline, const Selection& selection);

/// Puts *** for these secrets in a baseline that still holds them.
void hide_in_baseline(Baseline& baseline, const std::vector<std::string>& secrets);

/// What a run printed where the baseline has ***.
std::vector<std::string> values_behind_stars(const Printout& baseline, const Printout& run);

/// The header that the baseline's run wrote to a new log, if this run found it there and so did not
/// write it. A header's lines start with # or have no number.
std::string header_found_in(const Printout& baseline, const std::string& name,
                            const std::filesystem::path& log, std::uint64_t appended_at);

}  // namespace redscope
