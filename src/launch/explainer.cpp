#include "src/launch/explainer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/compare/baseline.hpp"
#include "analysis/compare/saved_runs.hpp"
#include "analysis/observation/frame_names.hpp"
#include "src/launch/kept_runs.hpp"

namespace redscope {
namespace {

/// Before a program is said to repeat. One whose runs differ half the time passes once in 32 tries.
constexpr std::size_t kRepeatsWithoutOver = 4;

/// Five times what `observe` keeps by default: some 30 MB for each run.
constexpr std::uint64_t kTracedCalls = 100'000;

InterposerSettings observing() {
  InterposerSettings settings;
  settings.trace_calls = kTracedCalls;
  return settings;
}

InterposerSettings with_exact_sums(InterposerSettings settings) {
  settings.mode = Mode::fix;
  settings.is_traced = settings.lists_sites = true;
  return settings;
}

std::uint64_t threads_of(const JudgedRun& run) {
  return run.observed.seen.conditions.value_or(RunConditions()).threads;
}

/// The sites at which messages came in another order.
std::vector<SiteSummary> sites_that_raced(const JudgedRun& a, const JudgedRun& b) {
  std::vector<SiteSummary> sites;
  for (const ArrivalSite& ours : a.observed.seen.arrivals) {
    const auto is_same = [&](const ArrivalSite& theirs) {
      return theirs.site.id == ours.site.id && theirs.digest == ours.digest;
    };
    if (std::ranges::none_of(b.observed.seen.arrivals, is_same)) sites.push_back(ours.site);
  }
  return sites;
}

}  // namespace

Explainer::Explainer(const RerunOptions& options, RunSource& source)
    : options_(options), setting_words_(options.over.begin(), options.over.end()), source_(source) {
  for (const std::string& value : options.over)
    settings_.push_back({"with " + value, settings_.size(), observing()});
  if (options.over.empty()) settings_.push_back({"", 0, observing()});
  options_.needs_many_orders = false;
  options_.selection.tells_zeros_apart = true;
}

InterposerSettings Explainer::recording(std::size_t setting) const {
  InterposerSettings settings = observing();
  settings.record_arrivals = source_.shared_folder(fmt::format("arrivals-{}", setting));
  return settings;
}

JudgedRun& Explainer::keep(FinishedRun finished) {
  JudgedRun& run = runs_.emplace_back(JudgedRun{{}, std::move(finished.reading)});
  run.observed.seen = std::move(finished.seen);
  run.observed.run.ranks = finished.ranks;
  // Another build's sites are matched by their names.
  const auto is_known = [&](const SiteSummary& site) {
    return std::ranges::count(runs_[0].observed.seen.sites, site.id, &SiteSummary::id) > 0;
  };
  std::vector<SiteSummary>& sites = run.observed.seen.sites;
  if (runs_.size() == 1 || std::ranges::none_of(sites, is_known)) name_frames(run.observed.seen);
  return run;
}

JudgedRun& Explainer::run(const Setting& setting, const InterposerSettings& how) {
  return keep(reruns_->run(how, setting.index));
}

const JudgedRun& Explainer::add_ordinary(const Setting& setting, const JudgedRun& made) {
  ordinary_.push_back(&made);
  if (const std::string_view ending =
          reruns_->reference().text_in(made.reading, {Spot::Kind::ending});
      !ending.empty())
    failures_.push_back(fmt::format("A run {}{}ended with {}.", setting.name,
                                    setting.name.empty() ? "" : " ", ending));
  return made;
}

void Explainer::run_all_settings() {
  settings_[0].plain = ordinary_.emplace_back(&keep(reruns_->take_first(0)));
  if (!reruns_->first_ending().empty())
    failures_.push_back("The first run ended with " + reruns_->first_ending() + ".");
  bool has_one_rank_count = true;
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    Setting& setting = settings_[i];
    if (i > 0) setting.plain = &add_ordinary(setting, keep(reruns_->take_first(i)));
    setting.base = setting.plain;
    const int ranks = setting.plain->observed.run.ranks;
    has_one_rank_count = has_one_rank_count && ranks == runs_[0].observed.run.ranks;
    if (settings_.size() > 1)
      setting_words_.insert({std::to_string(ranks), std::to_string(threads_of(*setting.plain))});
  }
  judge_.emplace(&reruns_->reference(), runs_[0], has_one_rank_count, setting_words_);
  for (Setting& setting : settings_) {
    const bool may_race =
        threads_of(*setting.plain) > 1 || !setting.plain->observed.seen.arrivals.empty();
    // The last run of all repeats the first setting in any case.
    const bool is_first = &setting == &settings_[0];
    const std::size_t repeats = settings_.size() == 1   ? kRepeatsWithoutOver
                                : is_first && !may_race ? 0
                                                        : 1;
    for (std::size_t i = 0;
         i < repeats && (i == 0 || !judge_->differ(*setting.plain, *setting.repeat)); ++i) {
      setting.repeat = &add_ordinary(setting, run(setting, observing()));
      judge_->learn_timings(*setting.plain, *setting.repeat);
    }
  }
}

/// Finds what makes a setting's runs repeat, which is also why they did not. A yardstick from runs
/// that do not repeat would take a race for rounding.
void Explainer::hold_still(std::size_t index) {
  Setting& setting = settings_[index];
  if (setting.repeat == nullptr || !judge_->differ(*setting.plain, *setting.repeat)) return;
  const auto repeats = [&](Cause cause, const JudgedRun& base) {
    const JudgedRun& again = run(setting, setting.steady);
    if (judge_->differ(base, again)) return false;
    judge_->clear_suspects(base, again);
    setting.base = &base;
    causes_.insert(cause);
    return true;
  };
  if (const std::vector<SiteSummary> raced = sites_that_raced(*setting.plain, *setting.repeat);
      !raced.empty()) {
    setting.steady.replay_arrivals = recording(index).record_arrivals;
    if (repeats(Cause::arrival_order, *setting.plain)) return void(arrival_sites_ = raced);
  }
  if (threads_of(*setting.plain) > 1) {
    setting.steady.has_one_thread = true;
    if (repeats(Cause::threads, run(setting, setting.steady))) return;
  }
  setting.steady = with_exact_sums(setting.steady);
  if (repeats(Cause::reduction_order, run(setting, setting.steady))) return;
  setting.steady = observing();
  unsteady_ = setting.name.empty() ? "Runs" : "Runs " + setting.name;
}

void Explainer::measure_yardstick(const Setting& setting) {
  rounded_.push_back({setting.base});
  for (const RoundingMode mode : {RoundingMode::up, RoundingMode::down}) {
    InterposerSettings how = setting.steady;
    how.rounding = mode;
    const JudgedRun& made = run(setting, how);
    const std::string_view ending = made.reading.at({Spot::Kind::ending}).value_or("");
    const std::string fault =
        ending.empty() || ending.starts_with("a failed test")
            ? fault_as_yardstick(made.observed)
            : fmt::format("When it is rounded {}, the program ends with {}.", name(mode), ending);
    fault.empty() ? void(rounded_.back()[static_cast<std::size_t>(mode)] = &made)
                  : yardstick_faults_.push_back(fault);
  }
}

/// With a NaN among its operands, a maximum may be any of them, so no yardstick measures its gap.
/// Order is the cause if the settings agree once extremes are free of it.
void Explainer::try_ordered_extremes(ExplainResult& result) {
  const auto has_non_finite_sum = [](const SiteSummary& site) {
    return site.errors && site.errors->not_finite;
  };
  const JudgedRun* first = nullptr;
  for (const Setting& setting : settings_) {
    const JudgedRun& fixed = run(setting, with_exact_sums(setting.steady));
    if (first == nullptr) first = &fixed;
    // Runs that the NaN has flooded agree, whatever else is wrong with them.
    if (fixed.reading.at({Spot::Kind::ending}) || judge_->differ(*first, fixed) ||
        std::ranges::any_of(fixed.observed.seen.sites, has_non_finite_sum))
      return;
  }
  result.verdict = Explanation::rounding;
  result.causes = {Cause::reduction_order};
  result.reasons = {kLooseExtreme};
  if (result.first) result.first->ratio.reset();
}

/// Takes one source of rounding away after another, until the settings agree.
void Explainer::find_causes(ExplainResult& result) {
  const auto settings_differ = [&] {
    return std::ranges::any_of(settings_, [&](const Setting& one) {
      return judge_->differ(*settings_[0].base, *one.base);
    });
  };
  if (!settings_differ()) return;
  for (Setting& setting : settings_) {
    if (threads_of(*setting.plain) == 1 || setting.steady.has_one_thread) continue;
    setting.steady.has_one_thread = true;
    const JudgedRun* const before = std::exchange(setting.base, &run(setting, setting.steady));
    if (judge_->differ(*before, *setting.base)) causes_.insert(Cause::threads);
  }
  if (!settings_differ()) return;
  const bool starts_with_order =
      settings_[0].base == &runs_[0] && judge_->starts_with_order(*settings_[1].base);
  for (Setting& setting : settings_) setting.base = &run(setting, with_exact_sums(setting.steady));
  if (starts_with_order || !settings_differ()) causes_.insert(Cause::reduction_order);
  if (!settings_differ()) return;
  if (can_any_round(settings_[0].base->observed.seen.uncovered)) {
    result.reasons.emplace_back(
        "Exact sums across ranks leave a gap. It comes from sums within ranks, or from the "
        "reductions that are not covered.");
  } else if (settings_[0].base->observed.seen.has_site_of(JoinKind::user)) {
    result.reasons.emplace_back(
        "Exact sums across ranks leave a gap. It comes from sums within ranks, or from the "
        "program's own op, which has a fixed order but still rounds.");
  } else {
    causes_.insert(Cause::local_sums);
  }
}

/// Takes back an all-clear that the runs themselves do not bear out.
void Explainer::temper(ExplainResult& result) const {
  std::vector<std::string> doubts = failures_;
  if (!unsteady_.empty()) {
    doubts.push_back(unsteady_ +
                     " differ from each other even with one thread, one order of arrival and exact "
                     "sums, so the yardstick "
                     "has that noise too. Look for a seed from the clock or memory that is not "
                     "set, or leave out a timing with --ignore.");
  }
  if (doubts.empty()) return;
  if (result.verdict <= Explanation::rounding) result.reasons.clear();
  if (result.verdict <= Explanation::rounding) result.verdict = Explanation::inconclusive;
  result.reasons.insert(
      result.verdict == Explanation::inconclusive ? result.reasons.begin() : result.reasons.end(),
      {doubts[0]});
}

Baseline Explainer::baseline() const {
  const ReferenceRun& reference = reruns_->reference();
  Variation variation(reference);
  for (const Setting& setting : settings_) {
    const std::size_t order = variation.add_order(setting.plain->reading);
    if (setting.repeat != nullptr) variation.add_repeat(order, setting.repeat->reading);
  }
  variation.add_repeat(0, ordinary_.back()->reading);
  for (const RoundedRuns& runs : rounded_) {
    for (const JudgedRun* run : std::span(runs).subspan(1)) {
      if (run != nullptr) variation.add_order(reference.without_printing(run->reading));
    }
  }
  return baseline_of(variation);
}

/// Makes the runs that --from may need to judge these under other rules.
void Explainer::make_runs_for_other_rules() {
  for (const Setting& setting : settings_) {
    reruns_->have_made({observing(), setting.index},
                       settings_.size() == 1 ? kRepeatsWithoutOver : 1);
    for (InterposerSettings how : {observing(), setting.steady}) {
      for (const RoundingMode mode : {RoundingMode::up, RoundingMode::down}) {
        InterposerSettings directed = how;
        directed.rounding = mode;
        reruns_->have_made({directed, setting.index});
      }
      if (threads_of(*setting.plain) > 1) {
        how.has_one_thread = true;
        reruns_->have_made({how, setting.index});
      }
      reruns_->have_made({with_exact_sums(how), setting.index});
    }
  }
}

void Explainer::reach_verdict(ExplainResult& result) {
  run_all_settings();
  judge_->judge(ordinary_, {}, result);
  if ((result.verdict != Explanation::same || judge_->has_counts_that_differ()) &&
      result.causes.empty()) {
    for (std::size_t i = 0; i < settings_.size(); ++i) {
      hold_still(i);
      measure_yardstick(settings_[i]);
    }
    judge_->judge(ordinary_, rounded_, result);
    require_yardstick(rounded_, yardstick_faults_, result);
    if (result.verdict == Explanation::inconclusive && result.has_loose_extremes &&
        settings_.size() > 1)
      try_ordered_extremes(result);
  }
  temper(result);
  if (result.verdict == Explanation::rounding) {
    try {
      if (result.causes.empty()) find_causes(result);
    } catch (const MissingRun& missing) {
      result.reasons.push_back(
          fmt::format("To find the cause takes {}, which was not kept.", missing.what()));
    }
    causes_.insert(result.causes.begin(), result.causes.end());
    result.causes.assign(causes_.begin(), causes_.end());
    name_frames(result.arrival_sites = arrival_sites_);
  } else if (result.verdict == Explanation::not_rounding && result.causes.empty()) {
    if (causes_.contains(Cause::threads))
      result.reasons.emplace_back(
          "Runs of one setting differ unless they have one thread, as with a race.");
    if (causes_.contains(Cause::arrival_order))
      result.reasons.emplace_back(
          "Runs of one setting differ unless their messages arrive in one order.");
  }

  const JudgedRun& last = *ordinary_.emplace_back(&keep(reruns_->finish()));
  judge_->learn_timings(runs_[0], last);
  const bool was_steady =
      settings_[0].repeat == nullptr || !judge_->differ(runs_[0], *settings_[0].repeat);
  if (was_steady && judge_->differ(runs_[0], last) &&
      causes_.count(Cause::threads) + causes_.count(Cause::arrival_order) == 0 &&
      result.verdict <= Explanation::rounding) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {
        "The last run differed from the first, though earlier runs had repeated. Run explain "
        "again."};
  }
}

void Explainer::explain(ExplainResult& result, const std::string& json) {
  std::vector<InterposerSettings> firsts;
  for (const Setting& setting : settings_) firsts.push_back(recording(setting.index));
  source_.expect(4 * settings_.size() + 2);
  reruns_.emplace(options_, source_, firsts);
  if (!reruns_->obstacle().empty()) return reruns_->describe(result);
  try {
    reach_verdict(result);
  } catch (const MissingRun& missing) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {fmt::format(
        "These rules need {}, which was not kept. Give them to explain itself.", missing.what())};
  }
  if (!options_.keep.empty()) make_runs_for_other_rules();
  if (result.verdict <= Explanation::rounding) {
    if (result.has_inflated_yardstick) rounded_.clear();
    reruns_->complete(result.found.emplace(baseline()), json);
  } else if (result.causes != std::vector{Cause::library}) {
    result.causes.clear();
  }
  reruns_->describe(result);
  result.reducer.clear();
  result.uncovered = runs_[0].observed.seen.uncovered;
  result.is_rebuilt = runs_[0].observed.seen.is_rebuilt;
  result.covered_sites = runs_[0].observed.seen.sites.size();
  result.covered_calls = runs_[0].observed.seen.covered_calls();
}

}  // namespace redscope
