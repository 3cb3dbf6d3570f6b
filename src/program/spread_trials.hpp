#pragma once

#include <cstdint>
#include <span>

#include "analysis/sample/sample.hpp"
#include "analysis/sample/sampling_memory.hpp"
#include "src/program/job.hpp"

namespace redscope {

/// Runs trials [first, trials) of the seed over the job's ranks, with progress and Ctrl-C.
/// `threads` is for each rank; 0 takes the rank's share of the cores, as far as memory allows. The
/// first rank gets the tallies.
PerFamily<Tally> spread_trials(const Job& job, std::span<const double> operands,
                               const SamplerOptions& options, std::uint64_t seed,
                               std::uint64_t trials, std::uint64_t threads,
                               std::uint64_t first = 0);

/// `sample`, with its trials spread over the job's ranks. Collective: the first rank passes the
/// problem and gets the result, and the others pass null.
std::optional<SampleResult> spread_sample(const Job& job, const Problem* problem,
                                          SampleOptions options, std::uint64_t threads);

}  // namespace redscope
