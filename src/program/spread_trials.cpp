#include "src/program/spread_trials.hpp"

#include "src/program/cores.hpp"
#include "support/progress.hpp"

namespace redscope {
namespace {

/// Adds the other ranks' counts to the first rank's.
template <class Counts>
void merge_on_first(const Job& job, Counts& counts) {
  if (job.size() == 1) return;
  std::vector<std::uint64_t> words;
  for (const auto& [key, seen] : counts)
    words.insert(words.end(), {key, seen.count, seen.first_trial});
  job.collect(words, [&](std::span<const std::uint64_t> theirs) {
    for (std::size_t i = 0; i < theirs.size(); i += 3)
      counts[theirs[i]] += {theirs[i + 1], theirs[i + 2]};
  });
}

}  // namespace

PerFamily<Tally> spread_trials(const Job& job, std::span<const double> operands,
                               const SamplerOptions& options, std::uint64_t seed,
                               std::uint64_t trials, std::uint64_t threads, std::uint64_t first) {
  unsigned chosen = 1;
  job.together([&] {
    const SamplingMemory memory{.sampler = options,
                                .values = operands.size(),
                                .operands = operands.size(),
                                .processes = job.ranks_on_node()};
    chosen = memory.choose_threads(static_cast<unsigned>(threads), share_of_cores(job));
    warn_of_crowding(job, chosen);
  });
  PerFamily<Tally> tallies;
  Progress progress("sampling", job.is_first());
  job.together([&] {
    const TrialRange mine{seed, trials, first + static_cast<std::uint64_t>(job.rank()),
                          static_cast<std::uint64_t>(job.size())};
    tallies = run_trials(operands, options, mine, chosen,
                         [&](double share) { return progress.keep_going(share); });
  });
  for (Tally& tally : tallies.values) {
    merge_on_first(job, tally.results);
    merge_on_first(job, tally.heights);
  }
  return tallies;
}

std::optional<SampleResult> spread_sample(const Job& job, const Problem* problem,
                                          SampleOptions options, std::uint64_t threads) {
  struct Request {
    SamplerOptions sampler;
    std::uint64_t trials = 0;
  };
  // In each round the first rank sends the others one request, or none to end their loop. A round
  // starts with `together`, which is where they learn that `sample` has failed.
  const auto run_round = [&](std::vector<Request> request,
                             std::span<const double> operands) -> std::optional<PerFamily<Tally>> {
    job.together([] {});
    job.share(request);
    if (request.empty()) return std::nullopt;
    std::vector<double> shared;
    if (job.size() > 1) {
      shared.assign(operands.begin(), operands.end());
      job.share(shared);
      operands = shared;
    }
    return spread_trials(job, operands, request[0].sampler, options.run.seed, request[0].trials,
                         threads);
  };
  if (problem == nullptr) {
    while (run_round({}, {})) {
    }
    return std::nullopt;
  }

  bool is_in_round = false;  // an error in a round has reached the other ranks already
  options.runner = [&](auto operands, const SamplerOptions& sampler, std::uint64_t trials) {
    is_in_round = true;
    PerFamily<Tally> tallies = run_round({{sampler, trials}}, operands).value();
    is_in_round = false;
    return tallies;
  };
  std::optional<SampleResult> result;
  try {
    result = sample(*problem, options);
  } catch (const std::exception&) {
    if (!is_in_round) job.together([] { throw; });
    throw;
  }
  run_round({}, {});
  return result;
}

}  // namespace redscope
