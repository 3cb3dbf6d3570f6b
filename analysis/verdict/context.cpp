#include "analysis/verdict/context.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

using Kind = Value::Kind;

bool agrees(const Value& value) {
  return !value.differs() || (value.yardstick && value.gap() <= value.allowed());
}

bool is_open(const Value& value) { return !value.follows_clock && !agrees(value); }

class Context {
 public:
  Context(const Experiments& experiments, Values& values)
      : reference_(experiments.reference), values_(values), shown_(values.size()) {
    if (reference_ != nullptr) match_printed_calls();
    for (Value& value : values) {
      const bool is_computed = value.is_computed() && (value.kind != Kind::call || value.drift > 0);
      value.is_result = (is_computed || value.is_result) && agrees(value) && value.has_digits();
    }
  }

  /// A last digit can be tipped only as often as rounding is a part of it.
  void doubt_tipped_digits() {
    constexpr double kRarest = 1e-4;
    double level = 0;
    bool has_level = false;
    for (Value& value : values_) {
      if (value.is_computed() && value.drift > 0 && value.size > 0 && value.yardstick) {
        level = std::max(level, value.allowed() / value.size);
        has_level = true;
      }
    }
    for (Value& value : values_) {
      if (value.kind != Kind::number || value.drift > 0 || value.gap() == 0 || !agrees(value))
        continue;
      const std::string_view text = reference_->text().number(value.place);
      const bool is_likely =
          has_level ? level * value.size >= kRarest * value.slack : !value.is_exact;
      if (is_likely || is_whole_number(text)) continue;
      value.is_exact = true;
      value.is_result = false;
      value.slack = 0;
      value.yardstick = 0;
    }
  }

  /// A printed number that no rounding moves, and that changes by the same factor as a reduced
  /// count, is that count in other units: neighbours for each atom, say.
  void mark_scaled_counts() {
    std::set<double> factors;
    for (const Value& value : values_) {
      if (value.kind == Kind::call && value.is_exact && value.reference * value.other > 0 &&
          value.differs())
        factors.insert(value.other / value.reference);
    }
    for (Value& value : values_) {
      constexpr double kFewestUnits = 100;  // in a smaller gap, some factor would fit by chance
      const double error = std::max(value.slack, value.floor);
      if (value.kind != Kind::number || value.drift > 2 * value.floor ||
          value.gap() < kFewestUnits * error)
        continue;
      const auto fit = factors.lower_bound(value.other / value.reference - error / value.size);
      if (fit != factors.end() && *fit <= value.other / value.reference + error / value.size)
        value.may_be_layout = true;
    }
  }

  /// A restart lacks the lines of the first steps, or has those of another launch's end and set-up.
  void mark_heads() {
    for (Value& value : values_) {
      if ((value.kind != Kind::number && value.kind != Kind::lines) || !is_open(value)) continue;
      for (const TextHead& head : value.farthest->reading.heads) {
        if (is_before(value, head.end) && source_of_value(value) == head.source)
          value.is_unused = value.kind == Kind::lines || !head.has_first_launch;
      }
    }
  }

  /// Counts and lines before the first result of their stream or file.
  void mark_set_up() {
    if (reference_ == nullptr) return;
    // Best is a result that is known to be computed. A set-up may print its parameters in full.
    std::map<std::string, std::size_t> first_computed;
    std::set<std::pair<double, double>> of_set_up;
    for (const bool must_be_known : {true, false}) {
      for (std::size_t i = 0; i < values_.size(); ++i) {
        const Value& value = values_[i];
        if (value.kind == Kind::number && value.is_result &&
            (value.drift > 0 || shown_[i] || !must_be_known))
          first_computed.try_emplace(source_of_value(value), line_of(value));
      }
    }
    for (std::size_t i = 0; i < values_.size(); ++i) {
      Value& value = values_[i];
      if ((value.kind != Kind::number && value.kind != Kind::lines) || !is_open(value)) continue;
      const auto result = first_computed.find(source_of_value(value));
      if (result == first_computed.end() || !is_before(value, result->second)) continue;
      const bool is_count =
          value.kind == Kind::lines || (std::trunc(value.reference) == value.reference &&
                                        std::trunc(value.other) == value.other);
      if (value.is_exact && is_count && !shown_[i]) value.is_unused = true;
      // Such as the bounds of a rank's box.
      if (value.drift == 0 && !shown_[i] && value.gap() > kGapOfLayout * value.size &&
          std::isfinite(value.gap()))
        value.may_be_layout = true;
      if (value.may_be_layout && !value.is_exact) of_set_up.emplace(value.reference, value.other);
    }
    // A file without results may repeat them.
    for (Value& value : values_) {
      if (value.kind == Kind::number && of_set_up.contains({value.reference, value.other}))
        value.may_be_layout = true;
    }
  }

  /// A reduced count says nothing that the output does not. Neither does a reduced value that
  /// differs as a layout does from its first call on, if nothing shows it and the results after it
  /// agree. Such a printed value may be a statistic of the layout too.
  void mark_unused_calls() {
    std::optional<std::size_t> last_result;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (values_[i].is_result) last_result = i;
    }
    if (!last_result) return;
    std::map<const TextSource*, std::size_t> last_computed;
    const auto source_at = [&](std::size_t i) {
      return &source_of(reference_->text().sources(),
                        reference_->text().numbers()[values_[i].place].line);
    };
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (values_[i].kind == Kind::number && values_[i].is_result &&
          (values_[i].drift > 0 || shown_[i]))
        last_computed[source_at(i)] = i;
    }
    const auto has_computed_result_after = [&](std::size_t i) {
      return last_computed[source_at(i)] > i;
    };
    std::set<std::uint64_t> has_agreed;
    std::vector<std::size_t> candidates;
    bool has_sure_gap = false;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      Value& value = values_[i];
      if (value.is_result) has_agreed.insert(value.column);
      if (!is_open(value)) continue;
      const bool is_wide = value.gap() > kGapOfLayout * value.size && std::isfinite(value.gap());
      const bool is_accumulated = value.drift > 2 * value.floor;
      const bool may_be_statistic =
          value.kind == Kind::call
              ? !(shown_[i] && is_accumulated)
              : value.kind == Kind::number && !is_accumulated &&
                    (value.reference * value.other == 0 || has_computed_result_after(i));
      if (value.is_exact) {
        value.is_unused = value.is_unused || (value.kind == Kind::call && reference_ != nullptr);
      } else if (is_wide && !has_agreed.contains(value.column) && may_be_statistic) {
        candidates.push_back(i);
      } else if (classify(value) >= Finding::unmeasured) {
        has_sure_gap = true;
      }
    }
    if (has_sure_gap) return;
    for (const std::size_t i : candidates) {
      values_[i].may_be_layout = true;
      // Where it is shown, the printed number is judged in its place.
      if (values_[i].kind == Kind::call)
        values_[i].is_unused = reference_ != nullptr && (shown_[i] || i < *last_result);
    }
  }

  /// In a program that only counts, a count that agrees for several steps and then parts is a
  /// result.
  void mark_late_counts() {
    if (std::ranges::any_of(values_, &Value::is_result)) return;
    constexpr std::size_t kStepsInCommon = 3;
    std::map<std::uint64_t, std::set<double>> agreed;
    std::set<std::uint64_t> parted_early;
    for (Value& value : values_) {
      if (!value.is_exact || value.follows_clock || value.kind > Kind::number ||
          value.may_be_layout)
        continue;
      std::set<double>& before = agreed[value.column];
      if (agrees(value)) {
        before.insert(value.reference);
      } else if (before.size() < kStepsInCommon || parted_early.contains(value.column)) {
        parted_early.insert(value.column);
      } else {
        value.has_parted_late = true;
      }
    }
  }

 private:
  /// Of a printed number, or of lines that one run lacks.
  [[nodiscard]] std::size_t line_of(const Value& value) const {
    return value.kind == Kind::number ? reference_->text().numbers()[value.place].line
                                      : value.place;
  }

  [[nodiscard]] bool is_before(const Value& value, std::size_t line) const {
    return line_of(value) < line + (value.spot.kind == Spot::Kind::extra_line ? 1 : 0);
  }

  [[nodiscard]] const std::string& source_of_value(const Value& value) const {
    return value.spot.kind == Spot::Kind::extra_line
               ? value.farthest->reading.extras.at(value.spot.key).source
               : source_of(reference_->text().sources(), line_of(value)).name;
  }

  /// Finds the printed numbers that are a reduction's result, in both runs.
  void match_printed_calls() {
    constexpr std::size_t kDigitsToMatch = 3;
    std::vector<std::pair<double, std::size_t>> calls;
    for (std::size_t i = 0; i < values_.size() && values_[i].kind == Kind::call; ++i) {
      if (std::isfinite(values_[i].reference) && !values_[i].follows_clock)
        calls.emplace_back(values_[i].reference, i);
    }
    std::ranges::sort(calls);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      Value& number = values_[i];
      if (number.kind != Kind::number || number.follows_clock) continue;
      const std::string_view text = reference_->text().number(number.place);
      if (significant_digits(text) < kDigitsToMatch && !number.differs()) continue;
      const double error = std::max(is_whole_number(text) ? 0 : last_place(text), number.floor);
      constexpr std::size_t kMostMatches = 16;  // a conserved sum has one at each step
      auto call = std::ranges::lower_bound(calls, number.reference - error, {},
                                           &std::pair<double, std::size_t>::first);
      for (std::size_t n = 0;
           n < kMostMatches && call != calls.end() && call->first <= number.reference + error;
           ++n, ++call) {
        const Value& source = values_[call->second];
        if (distance_between(source.other, number.other) > std::max(10 * error, source.allowed()))
          continue;
        shown_[call->second] = true;
        if (source.is_exact && !number.differs()) continue;
        shown_[i] = true;
        number.is_result =
            number.is_result || (!source.is_exact && source.drift > 0 && agrees(source));
      }
    }
  }

  const ReferenceRun* reference_;
  Values& values_;
  std::vector<bool> shown_;  // of a call that is printed, and of that printed number
};

}  // namespace

bool is_branch_rounding(const Experiments& experiments, const PairedCalls& calls,
                        const Values& values) {
  const auto does_other_work = [](const SettingRuns& setting) {
    const RoundedRuns& runs = setting.rounded;
    return std::ranges::any_of(std::array{runs.up, runs.down}, [&](const JudgedRun* run) {
      return run != nullptr &&
             run->observed.seen.covered_calls() != runs.nearest->observed.seen.covered_calls();
    });
  };
  const std::size_t branch = calls.branch().value_or(0);
  const auto is_blurred = [&](const Value& value) {
    return value.kind == Kind::call && value.place < branch && value.is_computed() &&
           agrees(value) && value.gap() > kGapOfLayout * value.size;
  };
  return std::ranges::any_of(experiments.settings, does_other_work) ||
         std::ranges::any_of(values, is_blurred);
}

void set_context(const Experiments& experiments, const PairedCalls& calls, Values& values) {
  // A test of convergence can be a close call only where rounding has made a gap before it.
  const std::size_t branch = calls.branch().value_or(0);
  const bool may_be_close = std::ranges::any_of(values, [&](const Value& value) {
    return value.kind == Kind::call && value.place < branch && value.is_computed() &&
           value.gap() > 0;
  });
  if (may_be_close && !is_branch_rounding(experiments, calls, values)) {
    for (Value& value : values)
      value.is_after_branch = value.kind != Kind::call || value.place >= branch;
  }
  Context context(experiments, values);
  context.doubt_tipped_digits();
  context.mark_scaled_counts();
  context.mark_heads();
  context.mark_set_up();
  context.mark_late_counts();
  context.mark_unused_calls();
}

}  // namespace redscope
