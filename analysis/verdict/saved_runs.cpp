#include "analysis/verdict/saved_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/observation/frame_names.hpp"
#include "analysis/verdict/judge.hpp"

namespace redscope {
namespace {

/// The ranks, the threads and the program's own words.
auto launch_of(const JudgedRun& run) {
  const std::vector<std::string>& words = run.observed.run.arguments;
  return std::tuple(run.observed.run.ranks, run.conditions().threads,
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

/// Noise would be in the yardstick too, and only a repeat shows it, unless the gap is too small to
/// matter.
bool needs_repeat(const Experiments& experiments, const Values& values) {
  constexpr double kHarmlessGap = 1e-12;
  return experiments.ordinary_runs().size() == 2 &&
         std::ranges::any_of(values, [](const Value& value) {
           return value.is_computed() && value.gap() > kHarmlessGap * value.size;
         });
}

JudgedRun read_run(const std::string& file) {
  JudgedRun run{read_observed(file)};
  name_frames(run.observed.seen.sites);
  if (run.observed.is_unfinished && run.observed.seen.sites.empty())
    throw UserError(file + " is unfinished, and has saved no call");
  if (!run.observed.seen.conditions)
    throw UserError(file + " is from a release that kept too few values; observe that run again");
  return run;
}

}  // namespace

std::optional<Ground> fault_as_yardstick(const JudgedRun& run) {
  if (run.conditions().was_replay_broken) return Ground{Why::replay_broken};
  if (run.conditions().has_own_rounding) return Ground{Why::own_rounding};
  return std::nullopt;
}

ExplainResult explain_saved(const std::vector<std::string>& files, const RunRecord& record) {
  std::deque<JudgedRun> runs;
  Experiments experiments;
  std::vector<Ground> grounds;
  for (const std::string& file : files) {
    JudgedRun& run = runs.emplace_back(read_run(file));
    const RoundingMode mode = run.conditions().rounding;
    if (mode == RoundingMode::nearest && run.observed.has_ended_early())
      grounds.push_back({Why::run_failed, "ended without MPI_Finalize"});
    if (runs.size() <= 2) {
      if (mode != RoundingMode::nearest)
        throw UserError(file +
                        " was rounded in another direction; give the two ordinary runs first");
      run.reading.restart = evident_restart({runs[0].observed, true}, {run.observed, true});
      if (run.reading.restart)
        grounds.push_back(
            {Why::restart,
             "in " + files[run.reading.restart.side == Restart::Side::other ? 1 : 0]});
      experiments.settings.push_back({.first = &run, .rounded = {&run}});
      continue;
    }
    SettingRuns& setting = experiments.settings[setting_of(run, runs, file)];
    run.reading.restart = setting.first->reading.restart;
    if (mode == RoundingMode::nearest) {
      setting.repeats.push_back(&run);
    } else if (run.observed.has_ended_early()) {
      grounds.push_back(
          {Why::directed_run_failed, fmt::format("{}, the program ends early", name(mode))});
    } else if (const std::optional<Ground> fault = fault_as_yardstick(run)) {
      grounds.push_back(*fault);
    } else {
      (mode == RoundingMode::up ? setting.rounded.up : setting.rounded.down) = &run;
    }
  }
  Judge judge(experiments, {});
  for (SettingRuns& setting : experiments.settings) {
    setting.is_noisy = std::ranges::any_of(
        setting.repeats, [&](const JudgedRun* run) { return judge.differ(*setting.first, *run); });
    setting.is_steady = !setting.is_noisy;
  }
  if (needs_repeat(experiments, judge.values())) grounds.push_back({Why::needs_repeat});

  ExplainResult result;
  result.run = record;
  result.over = {files[0], files[1]};
  result.launches = files.size();
  result.uncovered = runs[0].observed.seen.uncovered;
  result.not_compared = {"what the runs printed or wrote"};
  judge.describe(judge.decision(grounds), result);
  result.suggested.clear();  // diff has no --ignore
  if (library_defect(experiments)) result.causes = {Cause::library};
  if (result.verdict == Explanation::rounding &&
      judge.calls().starts_with_order(runs[1], judge.values()))
    result.causes = {Cause::reduction_order};
  return result;
}

}  // namespace redscope
