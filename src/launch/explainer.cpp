#include "src/launch/explainer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/compare/baseline.hpp"
#include "analysis/observation/frame_names.hpp"
#include "analysis/verdict/output_values.hpp"
#include "analysis/verdict/saved_runs.hpp"
#include "src/launch/kept_runs.hpp"

namespace redscope {
namespace {

/// Each setting has three runs or more. Without --over it has five, so that a program whose runs
/// differ half the time passes once in 16 tries.
constexpr std::uint64_t kRepeats = 2;
constexpr std::uint64_t kRepeatsWithoutOver = 3;

}  // namespace

InterposerSettings traced_settings() {
  InterposerSettings settings;
  settings.trace_calls = 100'000;  // five times what `observe` keeps: some 30 MB for each run
  settings.clock_tick = kClockTick;
  return settings;
}

InterposerSettings with_exact_sums(InterposerSettings settings) {
  settings.mode = Mode::fix;
  settings.is_traced = settings.lists_sites = true;
  return settings;
}

Explainer::Explainer(const RerunOptions& options, RunSource& source)
    : options_(options), source_(source) {
  options_.needs_many_orders = false;
  options_.sets_own_dates = true;
  options_.selection.tells_zeros_apart = true;
}

InterposerSettings Explainer::recording(std::size_t index) const {
  InterposerSettings settings = traced_settings();
  settings.record_arrivals = source_.shared_folder(fmt::format("arrivals-{}", index));
  return settings;
}

SettingRuns& Explainer::runs_of(const Setting& setting) {
  return experiments_.settings[static_cast<std::size_t>(&setting - settings_.data())];
}

const JudgedRun& Explainer::keep(FinishedRun finished, const InterposerSettings& how) {
  JudgedRun& run = runs_.emplace_back(JudgedRun{{}, std::move(finished.reading)});
  run.observed.seen = std::move(finished.seen);
  run.observed.run.ranks = finished.ranks;
  hows_[&run] = how;
  // Naming reads the debug information, so each site is named once.
  for (SiteSummary& site : run.observed.seen.sites) {
    if (const auto known = stacks_.find(site.id); known != stacks_.end())
      site.stack = known->second;
  }
  name_frames(run.observed.seen);
  for (const SiteSummary& site : run.observed.seen.sites) stacks_[site.id] = site.stack;
  return run;
}

/// Null if it failed, which `add_failures` then reports.
const JudgedRun* Explainer::run(const Setting& setting, const InterposerSettings& how) {
  FinishedRun finished = reruns_->run(how, setting.index);
  return finished.has_failed() ? nullptr : &keep(std::move(finished), how);
}

/// Null if it is no yardstick.
const JudgedRun* Explainer::run_directed(const Setting& setting, const InterposerSettings& how) {
  FinishedRun finished = reruns_->run(how, setting.index);
  if (finished.has_failed()) {
    grounds_.push_back(
        {Why::directed_run_failed,
         fmt::format("{}, the program ends with {}", name(how.rounding), finished.ending)});
    return nullptr;
  }
  const JudgedRun& made = keep(std::move(finished), how);
  const std::optional<Ground> fault = fault_as_yardstick(made);
  if (fault) grounds_.push_back(*fault);
  return fault || !made.observed.seen.conditions ? nullptr : &made;
}

void Explainer::take_first_runs() {
  experiments_.reference = &reruns_->reference();
  for (std::size_t index = 0; index < options_.settings(); ++index) {
    FinishedRun first = reruns_->take_first(index);
    ranks_.push_back(static_cast<std::uint64_t>(first.ranks));
    if (first.has_failed() && index > 0) continue;
    is_traced_ = is_traced_ && first.is_traced;
    Setting& setting = settings_.emplace_back(
        Setting{index, options_.over.empty() ? "" : "with " + options_.shown_over()[index],
                first.programs, first.clock_reads, traced_settings()});
    setting.base = &keep(std::move(first), traced_settings());
    experiments_.settings.push_back({setting.base});
    if (const Restart restart = setting.base->reading.restart)
      grounds_.push_back(
          {Why::restart, restart.side == Restart::Side::other ? setting.name : settings_[0].name});
  }
  if (std::optional<FinishedRun> real = reruns_->take_real(); real && !real->has_failed())
    experiments_.settings[0].real = &keep(std::move(*real), {});
}

/// The ordinary runs of a setting after its first, but for those under other ticks.
std::vector<InterposerSettings> Explainer::repeats_of(const Setting& setting) {
  std::uint64_t repeats = options_.over.empty() ? kRepeatsWithoutOver : kRepeats;
  std::vector<InterposerSettings> hows;
  if (setting.clock_reads > 0) {
    repeats -= kRepeats;
    if (setting.index > 0) hows.emplace_back(traced_settings()).clock_tick = 0;
  } else if (runs_of(setting).real != nullptr && !options_.over.empty()) {
    --repeats;
  }
  hows.insert(hows.end(), repeats, traced_settings());
  return hows;
}

/// Under other ticks and dates, if the program reads the clock.
void Explainer::repeat(const Setting& setting) {
  SettingRuns& runs = runs_of(setting);
  if (setting.clock_reads > 0) {
    const auto calls = runs.first->observed.seen.covered_calls();
    Reruns::Retimed retimed =
        reruns_->retime(traced_settings(), setting.index, setting.clock_reads, calls);
    if (retimed.runs.empty()) grounds_.push_back({Why::clock_steers});
    for (std::size_t i = 0; i < retimed.runs.size(); ++i) {
      if (retimed.runs[i].has_failed()) continue;
      runs.retimed.push_back(&keep(std::move(retimed.runs[i]), retimed.hows[i]));
    }
  }
  for (const InterposerSettings& how : repeats_of(setting)) {
    const JudgedRun* const again = run(setting, how);
    if (how.clock_tick == 0) {
      runs.real = again;
    } else if (again != nullptr) {
      runs.repeats.push_back(again);
    }
  }
}

/// Those that a program without noise takes.
void Explainer::foresee_runs() {
  const bool has_gap = std::ranges::any_of(judge_->values(), &Value::differs);
  for (const Setting& setting : settings_) {
    if (setting.clock_reads > 0)
      reruns_->foresee_retimed(traced_settings(), setting.index, setting.clock_reads);
    for (const InterposerSettings& how : repeats_of(setting)) reruns_->foresee(how, setting.index);
    if (!has_gap) continue;
    for (const InterposerSettings& how : experiments_on(setting, traced_settings()))
      reruns_->foresee(how, setting.index);
  }
}

bool Explainer::has_noise(const SettingRuns& runs) const {
  return std::ranges::any_of(
      runs.ordinary(), [&](const JudgedRun* run) { return judge_->differ(*runs.first, *run); });
}

RoundedRuns Explainer::round_both_ways(const Setting& setting, std::uint64_t after) {
  InterposerSettings how = setting.steady;
  how.rounding_after = after;
  how.rounding = RoundingMode::up;
  const JudgedRun* const up = run_directed(setting, how);
  how.rounding = RoundingMode::down;
  return {setting.base, up, run_directed(setting, how)};
}

/// A directed run that moved as no rounding does may have taken another branch, or met a race.
void Explainer::repeat_jumped_run() {
  const auto jumped = std::ranges::find_if(judge_->values(), [](const Value& value) {
    return value.jumped != nullptr && value.noise == 0;
  });
  if (jumped == judge_->values().end()) return;
  for (const Setting& setting : settings_) {
    const SettingRuns& runs = runs_of(setting);
    if (!runs.is_steady ||
        (runs.rounded.up != jumped->jumped && runs.rounded.down != jumped->jumped))
      continue;
    const JudgedRun* const again = run(setting, hows_.at(jumped->jumped));
    if (again == nullptr) continue;
    const auto in = [&](const JudgedRun* made) {
      return judge_->value_in(*jumped, *made).value_or(NAN);
    };
    if (distance_between(in(jumped->jumped), in(again)) >
        distance_between(in(jumped->jumped), in(runs.rounded.nearest)) / 2)
      grounds_.push_back({Why::race, setting.name.empty() ? "" : " " + setting.name});
  }
}

/// Where the yardstick leaps and the gap does not, as when a seed is made from the bits of a
/// number, the directed rounding starts after that call.
void Explainer::round_late() {
  const Values& values = judge_->values();
  const auto leap = std::ranges::find_if(values, &Value::has_leapt);
  const bool is_needed = std::ranges::count(values, Finding::unmeasured, &Value::finding) > 0;
  if (!is_needed || leap == values.end() || leap->kind != Value::Kind::call ||
      leap->finding > Finding::rounding)
    return;
  experiments_.late_from = leap->place;
  for (const Setting& setting : settings_) {
    const JudgedRun& first = *runs_of(setting).first;
    const SequencedCall* const partner = judge_->calls().partners_in(first).of[leap->place];
    const CallSequence over_all(first.observed, true);
    const auto own = partner == nullptr
                         ? over_all.calls.end()
                         : std::ranges::find(over_all.calls, partner->row, &SequencedCall::row);
    if (own == over_all.calls.end()) continue;
    runs_of(setting).rounded_late =
        round_both_ways(setting, static_cast<std::uint64_t>(own - over_all.calls.begin()) + 1);
  }
  judge_->weigh();
}

/// A setting that hangs or crashes is evidence. One that ends with an error may be badly asked.
void Explainer::add_failures() {
  std::vector<RunEnding> endings = reruns_->endings();
  std::erase_if(endings, &RunEnding::is_directed);
  std::uint64_t calls_if_well = 0;
  bool has_success = false;
  for (const RunEnding& ending : endings) {
    has_success = has_success || ending.words.empty();
    if (ending.words.empty()) calls_if_well = std::max(calls_if_well, ending.calls);
  }
  for (const RunEnding& ending : endings) {
    if (ending.words.empty()) continue;
    const std::string with =
        options_.over.empty() ? "" : "with " + options_.shown_over()[ending.setting] + " ";
    const auto hangs_there = [&](const RunEnding& other) {
      return other.setting == ending.setting && !other.status && other.calls == ending.calls;
    };
    const bool aborts_under_way = ending.is_cut_short && ending.status &&
                                  ending.calls > std::max<std::uint64_t>(2, calls_if_well / 10);
    // Without a reduction to stop at or a limit from the user, it may only be slow.
    const bool is_stuck = !ending.status && (ending.calls > 0 || options_.timeout > 0);
    if (has_success && is_stuck && std::ranges::count_if(endings, hangs_there) > 1) {
      grounds_.push_back({Why::hangs,
                          with.empty() ? "in some runs" : with.substr(0, with.size() - 1),
                          ending.calls});
    } else if (has_success && ending.is_plain && (ending.is_crash || aborts_under_way)) {
      grounds_.push_back({Why::crashes, with + "(" + ending.words + ")"});
    } else {
      grounds_.push_back({Why::run_failed, with + "ended with " + ending.words});
    }
  }
}

void Explainer::make_experiments() {
  if (settings_.size() < options_.settings() || !reruns_->first_ending().empty()) return;
  foresee_runs();
  for (const Setting& setting : settings_) repeat(setting);
  judge_->weigh();
  const auto is_open = [](const Value& value) { return value.differs() || value.follows_clock; };
  if (std::ranges::none_of(judge_->values(), is_open) || library_defect(experiments_)) return;
  for (Setting& setting : settings_) {
    hold_still(setting);
    runs_of(setting).rounded = round_both_ways(setting, 0);
  }
  judge_->weigh();
  round_late();
  try_ordered_extremes();
  const Explanation so_far = judge_->decision(grounds_).verdict_on_results;
  if (so_far <= Explanation::rounding) repeat_jumped_run();
  if (so_far != Explanation::same && so_far != Explanation::not_rounding) note_builds();
  if (so_far != Explanation::rounding) return;
  try {
    find_causes();
  } catch (const MissingRun& missing) {
    grounds_.push_back({Why::cause_not_kept, missing.what()});
  }
}

/// The yardstick's runs, and those that take one cause away after another.
std::vector<InterposerSettings> Explainer::experiments_on(const Setting& setting,
                                                          InterposerSettings how) {
  const JudgedRun& first = *runs_of(setting).first;
  std::vector hows{how, how};
  hows[0].rounding = RoundingMode::up;
  hows[1].rounding = RoundingMode::down;
  if (first.conditions().threads > 1) {
    how.has_one_thread = true;
    hows.push_back(how);
  }
  if (!first.observed.seen.sites.empty()) hows.push_back(with_exact_sums(how));
  return hows;
}

/// Makes the runs that --from may need to judge these under other rules.
void Explainer::make_runs_for_other_rules() {
  for (const Setting& setting : settings_) {
    const SettingRuns& runs = runs_of(setting);
    const InterposerSettings held =
        runs.rounded.nearest == nullptr ? traced_settings() : hows_.at(runs.rounded.nearest);
    for (const InterposerSettings& base : {traced_settings(), held}) {
      for (const InterposerSettings& how : experiments_on(setting, base))
        reruns_->have_made({how, setting.index});
    }
  }
}

Baseline Explainer::baseline() const {
  const ReferenceRun& reference = reruns_->reference();
  Variation variation(reference);
  variation.set_clock_effects(clock_effects_in(experiments_));
  const bool is_inflated = std::ranges::any_of(judge_->values(), [](const Value& value) {
    return value.has_leapt || value.jumped != nullptr;
  });
  for (const SettingRuns& runs : experiments_.settings) {
    if (runs.first->reading.restart) continue;  // the lines that it lacks must not become optional
    const std::size_t order = variation.add_order(runs.first->reading);
    for (const JudgedRun* run : runs.ordinary()) variation.add_repeat(order, run->reading);
    for (const JudgedRun* run : {runs.rounded.up, runs.rounded.down}) {
      if (run != nullptr && !is_inflated)
        variation.add_order(reference.without_printing(run->reading));
    }
  }
  return baseline_of(variation);
}

void Explainer::explain(ExplainResult& result, const std::string& json) {
  std::vector<InterposerSettings> firsts;
  for (std::size_t index = 0; index < options_.settings(); ++index)
    firsts.push_back(recording(index));
  source_.expect(6 * firsts.size() + 1);
  try {
    reruns_.emplace(options_, source_, firsts);
  } catch (const MissingRun& missing) {
    result.command = options_.command;
    result.obstacle = fmt::format("the kept runs lack {}", missing.what());
    return;
  }
  if (!reruns_->obstacle().empty()) return reruns_->describe(result);
  take_first_runs();
  judge_.emplace(experiments_, options_.selection.ignored);
  try {
    make_experiments();
  } catch (const MissingRun& missing) {
    grounds_.push_back({Why::missing_run, missing.what()});
  }
  add_failures();
  add_trace(result);
  judge_->describe(judge_->decision(grounds_), result);

  if (library_defect(experiments_)) {
    result.causes = {Cause::library};
  } else if (result.verdict_on_results == Explanation::rounding) {
    result.causes.assign(causes_.begin(), causes_.end());
    name_frames(result.arrival_sites = arrival_sites_);
  } else if (causes_.contains(Cause::clock)) {
    result.causes = {Cause::clock};
  }
  if (!options_.keep.empty() && settings_.size() == options_.settings())
    make_runs_for_other_rules();
  if (result.verdict <= Explanation::rounding)
    reruns_->complete(result.found.emplace(baseline()), json);
  reruns_->describe(result);
  const Observations& seen = experiments_.first().observed.seen;
  result.reducer.clear();
  result.uncovered = seen.uncovered;
  result.is_rebuilt = seen.is_rebuilt;
  result.covered_sites = seen.sites.size();
  result.covered_calls = seen.covered_calls();
}

}  // namespace redscope
