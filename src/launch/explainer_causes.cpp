// The experiments of `explain` that show a cause, each by a run without it.

#include <algorithm>
#include <utility>

#include "analysis/verdict/fused_code.hpp"
#include "src/launch/explainer.hpp"

namespace redscope {
namespace {

/// The sites at which messages came in another order.
std::vector<SiteSummary> sites_that_raced(const SettingRuns& runs) {
  std::vector<SiteSummary> sites;
  for (const ArrivalSite& ours : runs.first->observed.seen.arrivals) {
    const auto is_same = [&](const ArrivalSite& theirs) {
      return theirs.site.id == ours.site.id && theirs.digest == ours.digest;
    };
    const auto has_other_order = [&](const JudgedRun* run) {
      return std::ranges::none_of(run->observed.seen.arrivals, is_same);
    };
    if (std::ranges::any_of(runs.ordinary(), has_other_order)) sites.push_back(ours.site);
  }
  return sites;
}

bool is_no_timing(const Value& value) { return !value.follows_clock; }

}  // namespace

/// Whether two runs that differ, and whose clocks do, each repeat twice under their own.
bool Explainer::depends_on_date(const Setting& setting) {
  const SettingRuns& runs = runs_of(setting);
  const auto other = std::ranges::find_if(
      runs.retimed, [&](const JudgedRun* run) { return judge_->differ(*runs.first, *run); });
  if (other == runs.retimed.end()) return false;
  return std::ranges::all_of(std::array{*other, runs.first, *other, runs.first},
                             [&](const JudgedRun* made) {
                               const JudgedRun* const again = run(setting, hows_.at(made));
                               return again != nullptr && !judge_->differ(*made, *again);
                             });
}

/// Finds what makes a setting's runs repeat, which is also why they did not. A yardstick from runs
/// that do not repeat would take a race for rounding.
void Explainer::hold_still(Setting& setting) {
  SettingRuns& runs = runs_of(setting);
  runs.is_noisy = has_noise(runs);
  if (!runs.is_noisy) return;
  const auto repeats = [&](const JudgedRun* base, Cause cause) {
    const JudgedRun* const again = base == nullptr ? nullptr : run(setting, setting.steady);
    if (again == nullptr || judge_->differ(*base, *again)) return false;
    setting.base = base;
    causes_.insert(cause);
    return true;
  };
  if (depends_on_date(setting)) {
    causes_.insert(Cause::clock);
    return grounds_.push_back({Why::clock_seed});
  }
  if (const std::vector<SiteSummary> raced = sites_that_raced(runs); !raced.empty()) {
    setting.steady.replay_arrivals = recording(setting.index).record_arrivals;
    if (repeats(runs.first, Cause::arrival_order)) {
      arrival_sites_ = raced;
      return grounds_.push_back({Why::held_by_arrivals});
    }
  }
  if (runs.first->conditions().threads > 1) {
    setting.steady.has_one_thread = true;
    if (repeats(run(setting, setting.steady), Cause::threads))
      return grounds_.push_back({Why::held_by_one_thread});
  }
  if (runs.first->observed.seen.has_many_orders()) {
    setting.steady = with_exact_sums(setting.steady);
    if (repeats(run(setting, setting.steady), Cause::reduction_order)) return;
  }
  setting.steady = traced_settings();
  runs.is_steady = false;
}

/// With a NaN among its operands, a maximum may be any of them, so no yardstick measures its gap.
/// Order is the cause if the settings agree once extremes are free of it.
void Explainer::try_ordered_extremes() {
  const auto has = [&](bool RunConditions::*flag) {
    return std::ranges::any_of(experiments_.ordinary_runs(),
                               [&](const JudgedRun* run) { return run->conditions().*flag; });
  };
  const auto first = std::ranges::find_if(judge_->values(), [](const Value& value) {
    return value.differs() && !value.follows_clock && value.finding != Finding::unused;
  });
  if (!has(&RunConditions::has_order_dependent_extreme) || first == judge_->values().end()) return;
  const bool starts_at_extreme =
      first->kind != Value::Kind::call ||
      judge_->calls().sequence().calls[first->place].site->kind == JoinKind::extreme;
  if (!starts_at_extreme || (first->gap() > 0 && !has(&RunConditions::has_nan_in_extreme))) return;

  const auto has_non_finite_sum = [](const SiteSummary& site) {
    return site.errors && site.errors->not_finite;
  };
  const JudgedRun* before = nullptr;
  const bool agree =
      settings_.size() > 1 && std::ranges::all_of(settings_, [&](const Setting& setting) {
        const JudgedRun* const fixed = run(setting, with_exact_sums(setting.steady));
        if (before == nullptr) before = fixed;
        // Runs that the NaN has flooded agree, whatever else is wrong with them.
        return fixed != nullptr &&
               std::ranges::none_of(fixed->observed.seen.sites, has_non_finite_sum) &&
               !judge_->differ(*before, *fixed, is_no_timing);
      });
  if (agree) {
    grounds_.push_back({Why::loose_extreme});
    causes_.insert(Cause::reduction_order);
  } else if (first->gap() > 0) {
    grounds_.push_back({Why::nan_in_extreme});
  }
}

void Explainer::note_builds() {
  std::array<const Setting*, 2> by_fusing{};
  for (const Setting& setting : settings_) {
    std::optional<bool> is_fused;
    for (const std::string& program : setting.programs) {
      const auto has_it = [&](const Setting& other) {
        return std::ranges::count(other.programs, program) > 0;
      };
      if (std::ranges::all_of(settings_, has_it)) continue;
      causes_.insert(Cause::build);
      if (const auto own = has_fused_code(program)) is_fused = *own || is_fused.value_or(false);
    }
    if (is_fused) by_fusing[*is_fused ? 1 : 0] = &setting;
  }
  if (by_fusing[0] != nullptr && by_fusing[1] != nullptr)
    grounds_.push_back({Why::fused_build, by_fusing[1]->name});
}

/// Takes one source of rounding away after another, until the settings agree.
void Explainer::find_causes() {
  const auto settings_differ = [&] {
    return std::ranges::any_of(settings_, [&](const Setting& one) {
      return judge_->differ(*settings_[0].base, *one.base);
    });
  };
  const auto replace_base = [&](Setting& setting, const InterposerSettings& how) {
    const JudgedRun* const made = run(setting, how);
    if (made == nullptr) return false;
    // It is another rounding of the same work, so it must lie within the yardstick too.
    if (judge_->are_apart(*setting.base, *made))
      grounds_.push_back({Why::race, setting.name.empty() ? "" : " " + setting.name});
    return judge_->differ(*std::exchange(setting.base, made), *made);
  };
  const bool is_settled = std::ranges::count(grounds_, Why::loose_extreme, &Ground::reason) > 0 ||
                          causes_.contains(Cause::build) ||
                          !std::ranges::all_of(experiments_.settings, &SettingRuns::is_steady);
  if (is_settled || !settings_differ()) return;
  for (Setting& setting : settings_) {
    if (runs_of(setting).first->conditions().threads == 1 || setting.steady.has_one_thread)
      continue;
    setting.steady.has_one_thread = true;
    if (replace_base(setting, setting.steady)) causes_.insert(Cause::threads);
  }
  const Observations& seen = experiments_.first().observed.seen;
  if (!settings_differ() || seen.sites.empty()) return;
  const bool starts_with_order =
      settings_[0].base == &experiments_.first() &&
      judge_->calls().starts_with_order(*settings_[1].base, judge_->values());
  for (Setting& setting : settings_) replace_base(setting, with_exact_sums(setting.steady));
  if (starts_with_order || !settings_differ()) causes_.insert(Cause::reduction_order);
  if (!settings_differ()) return;
  const auto has_other_ranks = [&](const SettingRuns& runs) {
    return runs.first->observed.run.ranks != experiments_.first().observed.run.ranks;
  };
  if (can_any_round(seen.uncovered)) {
    grounds_.push_back({Why::gap_after_exact_sums,
                        "sums within ranks, or from the reductions that are not covered"});
  } else if (seen.has_site_of(JoinKind::user)) {
    grounds_.push_back({Why::gap_after_exact_sums,
                        "sums within ranks, or from the program's own op, which has a fixed order "
                        "but still rounds"});
  } else if (std::ranges::any_of(experiments_.settings, has_other_ranks)) {
    causes_.insert(Cause::local_sums);
  } else {
    grounds_.push_back(
        {Why::gap_after_exact_sums, "whatever else the setting changes within ranks"});
  }
}

}  // namespace redscope
