#include "analysis/compare/saved_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/compare/diff.hpp"
#include "analysis/observation/frame_names.hpp"

namespace redscope {
namespace {

RunConditions conditions_of(const JudgedRun& run) {
  return run.observed.seen.conditions.value_or(RunConditions());
}

/// The ranks, the threads and the program's own words.
auto launch_of(const JudgedRun& run) {
  const std::vector<std::string>& words = run.observed.run.arguments;
  return std::tuple(run.observed.run.ranks, conditions_of(run).threads,
                    std::vector(std::ranges::find(words, "--"), words.end()));
}

/// 0 or 1. Where the launches do not tell, it is the run whose first difference it is nearer to.
std::size_t setting_of(const JudgedRun& run, const std::deque<JudgedRun>& runs,
                       const std::string& file) {
  const std::array fits{launch_of(run) == launch_of(runs[0]), launch_of(run) == launch_of(runs[1])};
  if (!fits[0] && !fits[1])
    throw UserError(
        file +
        " has other ranks, threads or arguments than both runs, so it is no yardstick for them");
  if (fits[0] != fits[1]) return fits[0] ? 0 : 1;
  const CallSequence own(run.observed, false);
  const std::array others{CallSequence(runs[0].observed, false),
                          CallSequence(runs[1].observed, false)};
  const std::array partners{CallPartners(own, others[0]), CallPartners(own, others[1])};
  std::int64_t votes = 0;
  for (std::size_t call = 0; call < own.calls.size(); ++call) {
    if (partners[0].of[call] == nullptr || partners[1].of[call] == nullptr) continue;
    const auto gap_to = [&](std::size_t side) {
      return std::abs(own.calls[call].row->total - partners[side].of[call]->row->total);
    };
    votes += gap_to(1) < gap_to(0) / 2 ? 1 : gap_to(0) < gap_to(1) / 2 ? -1 : 0;
  }
  return votes > 0 ? 1 : 0;
}

/// Whether runs in which the judge found no gap differ in a call that it does not judge.
bool differ_in_unjudged_calls(const JudgedRun& a, const JudgedRun& b) {
  if (CallSequence(a.observed, false).keep_rounding_calls() == 0) return false;
  const FirstDifference found = first_difference({a.observed}, {b.observed});
  return found.has_incidental_gap || !found.calls.empty();
}

}  // namespace

std::string fault_as_yardstick(const InterposedRun& run) {
  const RunConditions conditions = run.seen.conditions.value_or(RunConditions());
  if (conditions.was_replay_broken)
    return "Under another rounding mode, the order of arrival could not be replayed.";
  return conditions.has_own_rounding ? "The program sets its own rounding mode." : "";
}

void require_yardstick(const std::vector<RoundedRuns>& rounded,
                       const std::vector<std::string>& faults, ExplainResult& result) {
  const auto has_directed = [](const RoundedRuns& runs) {
    return std::ranges::count(runs, nullptr) < 3;
  };
  const bool needs_none =
      result.verdict == Explanation::same || result.causes == std::vector{Cause::library};
  if (!needs_none && std::ranges::none_of(rounded, has_directed)) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {
        "The runs differ, and there is no yardstick for rounding. redscope vary measures what the "
        "order across ranks alone does."};
    if (result.first) result.first->ratio.reset();
  }
  for (const std::string& fault : faults) {
    if (std::ranges::count(result.reasons, fault) == 0) result.reasons.push_back(fault);
  }
}

ExplainResult explain_saved(const std::vector<std::string>& files, const RunRecord& record) {
  std::deque<JudgedRun> runs;
  for (const std::string& file : files) {
    name_frames(runs.emplace_back(JudgedRun{read_observed(file)}).observed.seen.sites);
    if (!runs.back().observed.seen.conditions)
      throw UserError(file + " is from a release that kept too few values; observe that run again");
    if (runs.size() <= 2 && conditions_of(runs.back()).rounding != RoundingMode::nearest)
      throw UserError(file + " was rounded in another direction; give the two ordinary runs first");
  }
  Judge judge(nullptr, runs[0], runs[0].observed.run.ranks == runs[1].observed.run.ranks, {});
  std::vector<const JudgedRun*> ordinary{&runs[0], &runs[1]};
  std::vector<RoundedRuns> rounded{{&runs[0]}, {&runs[1]}};
  std::vector<std::string> faults;
  bool is_unsteady = false;
  for (std::size_t i = 2; i < runs.size(); ++i) {
    const std::size_t setting = setting_of(runs[i], runs, files[i]);
    const RoundingMode mode = conditions_of(runs[i]).rounding;
    const std::string fault = runs[i].observed.only_rank ? files[i] + " ended early."
                                                         : fault_as_yardstick(runs[i].observed);
    if (mode == RoundingMode::nearest) {
      judge.learn_timings(runs[setting], runs[i]);
      is_unsteady = is_unsteady || judge.differ(runs[setting], runs[i]);
      ordinary.push_back(&runs[i]);
    } else if (fault.empty()) {
      rounded[setting][static_cast<std::size_t>(mode)] = &runs[i];
    } else {
      faults.push_back(fault);
    }
  }
  ExplainResult result;
  result.run = record;
  result.over = {files[0], files[1]};
  result.launches = files.size();
  result.uncovered = runs[0].observed.seen.uncovered;
  result.not_compared = {"what the runs printed or wrote"};
  judge.judge(ordinary, rounded, result);
  require_yardstick(rounded, faults, result);
  // Noise would be in the yardstick too, and only a repeat shows it, unless the gap is too small to
  // matter.
  constexpr double kHarmlessGap = 1e-12;
  const auto is_wide = [](const auto& point) { return point[1] > kHarmlessGap; };
  const bool needs_repeat = ordinary.size() == 2 && !result.curves.empty() &&
                            std::ranges::any_of(result.curves[0].points, is_wide);
  const char* const doubt =
      runs[0].observed.only_rank || runs[1].observed.only_rank ? "A run ended without MPI_Finalize."
      : is_unsteady ? "Runs of one setting differ, and that noise is in the yardstick too. Observe "
                      "them with --one-thread and --replay-arrivals."
      : needs_repeat ? "The gap is within the yardstick, but so would noise from run to run be. "
                       "Add an ordinary repeat of either run."
      : judge.has_counts_that_differ() || judge.has_unsteady_sums()
          ? "Some sums look like counts or timings, and differ; all else is within rounding. Only "
            "the output tells whether they matter, which redscope explain compares."
      : result.verdict == Explanation::same && differ_in_unjudged_calls(runs[0], runs[1])
          ? "The sums agree, but other reductions differ. redscope diff with the first two files "
            "alone shows where."
          : nullptr;
  if (result.verdict <= Explanation::rounding && doubt != nullptr) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {doubt};
  }
  if (result.verdict == Explanation::rounding && judge.starts_with_order(runs[1]))
    result.causes = {Cause::reduction_order};
  return result;
}

}  // namespace redscope
