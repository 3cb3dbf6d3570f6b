#include "analysis/verdict/judge.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/verdict/context.hpp"
#include "analysis/verdict/description.hpp"
#include "analysis/verdict/output_values.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace redscope {
namespace {

Branching branching_in(const Experiments& experiments, const PairedCalls& calls) {
  Branching found{calls.branch().has_value()};
  const auto count = [&](const JudgedRun& run) { return calls.sequence_of(run).calls.size(); };
  for (const JudgedRun* run : experiments.ordinary_runs()) {
    const auto [fewer, more] = std::minmax({count(*run), count(experiments.first())});
    found.most_calls = std::max<std::uint64_t>(found.most_calls, more - fewer);
  }
  return found;
}

/// Whether noise that nothing holds still starts at a few ulps, or at a few last digits.
bool starts_small(const Value& value) {
  constexpr double kFewUlps = 1000;
  constexpr double kFewUnits = 20;
  return value.noise <= std::max(kFewUlps * value.floor, kFewUnits * value.slack) ||
         value.finding == Finding::no_digits;
}

}  // namespace

Judge::Judge(const Experiments& experiments, std::vector<std::string> ignored)
    : experiments_(experiments), ignored_(std::move(ignored)) {
  weigh();
}

void Judge::weigh() {
  values_.clear();
  calls_.add_values(values_);
  if (experiments_.reference != nullptr) {
    const bool is_single = std::ranges::any_of(
        calls_.sequence().calls, [](const SequencedCall& call) { return call.row->is_single; });
    add_output_values(experiments_, branching_in(experiments_, calls_),
                      2 * unit_roundoff(is_single ? FloatType::f32 : FloatType::f64), values_);
  }
  set_yardsticks(values_, experiments_.late_from);
  set_context(experiments_, calls_, values_);
  for (Value& value : values_) value.finding = classify(value);
}

std::optional<double> Judge::value_in(const Value& value, const JudgedRun& run) const {
  if (value.kind == Value::Kind::call) return calls_.value_in(run, value.place, value.part);
  if (value.kind == Value::Kind::number)
    return number_in(*experiments_.reference, run, value.place);
  return std::nullopt;
}

bool Judge::differ(const JudgedRun& a, const JudgedRun& b,
                   const std::function<bool(const Value&)>& counts) const {
  return std::ranges::any_of(values_, [&](const Value& value) {
    if (!counts(value)) return false;
    if (value.kind > Value::Kind::number)
      return a.reading.at(value.spot) != b.reading.at(value.spot);
    const auto [ours, theirs] = std::pair(value_in(value, a), value_in(value, b));
    return ours && theirs && bits(*ours) != bits(*theirs) &&
           !(std::isnan(*ours) && std::isnan(*theirs));
  });
}

bool Judge::are_apart(const JudgedRun& a, const JudgedRun& b) const {
  if (calls_.partners_in(a).branch || calls_.partners_in(b).branch) return false;
  return std::ranges::any_of(values_, [&](const Value& value) {
    if (!value.is_computed() || !value.is_result) return false;
    const auto [ours, theirs] = std::pair(value_in(value, a), value_in(value, b));
    Evidence between = value;
    between.reference = ours.value_or(0);
    between.other = theirs.value_or(0);
    return ours && theirs && !value.has_leapt && classify(between) == Finding::beyond;
  });
}

void Judge::add_grounds_of_runs(std::vector<Ground>& grounds) const {
  if (const auto defect = library_defect(experiments_)) grounds.push_back({defect->reason});
  if (std::ranges::all_of(experiments_.settings, &SettingRuns::is_steady)) return;
  // The directed runs have that noise too, so it must show by itself that it is rounding.
  const auto noisy = std::ranges::find_if(
      values_, [](const Value& value) { return value.is_computed() && value.noise > 0; });
  if (noisy == values_.end()) return;
  grounds.push_back({starts_small(*noisy) ? Why::small_noise : Why::unheld_noise,
                     Description(experiments_, calls_, values_).landmark_of(*noisy).place});
}

/// Whether the runs differ from the first of a value's kind after a restart on, and not before.
bool Judge::parts_at_restart(const Value& value) const {
  const JudgedRun& run = *value.farthest;
  const auto is_after = [&](const Value& one) {
    if (one.kind == Value::Kind::call) {
      const std::array<std::size_t, 2>& from = calls_.partners_in(run).shared_from;
      return from[0] + from[1] > 0 && one.place >= from[0];
    }
    const Printout& text = experiments_.reference->text();
    const std::size_t line = text.numbers()[one.place].line;
    return std::ranges::any_of(run.reading.heads, [&](const TextHead& head) {
      return line >= head.end && source_of(text.sources(), line).name == head.source;
    });
  };
  if (value.kind > Value::Kind::number || value.noise > 0 || !is_after(value)) return false;
  const auto is_alike = [&](const Value& one) {
    return one.kind == value.kind && one.column == value.column && is_after(one);
  };
  if (std::none_of(&value + 1, values_.data() + values_.size(), is_alike))
    return false;  // a summary
  const auto earlier = std::count_if(values_.data(), &value, is_alike);
  // Many programs print the checkpoint's own step again.
  const bool is_printed_again = value.kind == Value::Kind::number && earlier == 1 &&
                                std::ranges::any_of(run.reading.heads, &TextHead::has_first_launch);
  return earlier == 0 || is_printed_again;
}

/// What the deciding value itself shows.
void Judge::add_remarks(Decision& decision) const {
  const auto add = [&](Ground ground) { decision.grounds.push_back(std::move(ground)); };
  if (decision.at == nullptr) return;
  const Value& value = *decision.at;
  const Description description(experiments_, calls_, values_);
  if (decision.verdict_on_results == Explanation::rounding) {
    if (std::ranges::any_of(values_, &Value::has_leapt)) add({Why::inflated_yardstick});
    const auto lost = std::ranges::find_if(values_, &Value::is_after_loss);
    if (lost != values_.end()) add({Why::digits_lost, description.landmark_of(*lost).place});
  }
  if (value.finding < Finding::unmeasured) return;

  constexpr double kSameRatio = 1e-4;  // six printed digits leave this much
  const double ours = experiments_.first().observed.run.ranks;
  const double theirs = value.farthest->observed.run.ranks;
  const double growth = value.other / value.reference;
  if (theirs != ours && std::abs(growth * ours / theirs - 1) < kSameRatio)
    add({Why::grows_with_ranks});
  if (theirs != ours && std::abs(growth * theirs / ours - 1) < kSameRatio)
    add({Why::shrinks_with_ranks});
  if (value.finding == Finding::beyond && parts_at_restart(value))
    add({Why::parts_at_restart, value.kind == Value::Kind::call ? "step" : "output"});
  if (value.finding == Finding::beyond && value.kind != Value::Kind::call &&
      !calls_.sequence().calls.empty())
    add({Why::only_in_output});
  if (value.kind == Value::Kind::element) {
    const FieldGap& gap = value.farthest->reading.fields.at(value.place);
    if (4 * gap.differing < gap.elements) add({Why::few_elements, "", gap.differing, gap.elements});
  }
  if (value.noise <= value.gap() / kYardsticksAllowed) return;
  Ground agreeing{Why::runs_disagree};
  for (const JudgedRun* run : experiments_.ordinary_runs()) {
    const std::optional<double> own = value_in(value, *run);
    const bool agrees = value.kind == Value::Kind::element
                            ? !run->reading.at(value.spot)
                            : own && distance_between(*own, value.reference) <= value.allowed();
    agreeing.count += agrees ? 1 : 0;
    ++agreeing.total;
  }
  add(agreeing);
}

Decision Judge::decision(std::vector<Ground> grounds) const {
  add_grounds_of_runs(grounds);
  MissedCalls missed = uncompared_.coverage;
  missed.is_length_rounding = is_branch_rounding(experiments_, calls_, values_);
  Decision decision = decide(values_, missed, std::move(grounds));
  add_remarks(decision);
  return decision;
}

void Judge::describe(const Decision& decision, ExplainResult& result) const {
  Description(experiments_, calls_, values_).fill(decision, uncompared_, result);
}

}  // namespace redscope
