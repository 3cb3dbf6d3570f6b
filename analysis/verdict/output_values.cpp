#include "analysis/verdict/output_values.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/printed_number.hpp"
#include "analysis/verdict/field_values.hpp"
#include "analysis/verdict/numbers_to_judge.hpp"
#include "analysis/verdict/paired_calls.hpp"
#include "analysis/verdict/yardstick.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

/// A number that is printed with fewer digits may be a statistic of the layout, such as "3.22 MB".
constexpr std::size_t kDigitsOfResult = 6;

/// With fewer, a change of the last digit is no small part of it.
constexpr std::size_t kDigitsToTip = 4;

class TextValues {
 public:
  TextValues(const Experiments& experiments, const Branching& branching, const ClockEffects& clock,
             Values& values)
      : experiments_(experiments), branching_(branching), clock_(clock), values_(values) {}

  void add_numbers(double epsilon) {
    const std::size_t start = values_.size();
    for (const std::size_t id : numbers_to_judge(experiments_)) add_number(id, epsilon);
    std::map<std::uint64_t, std::vector<Value*>> columns;
    for (Value& value : std::span(values_).subspan(start)) columns[value.column].push_back(&value);
    for (const auto& [key, column] : columns) mark_layout(column);
  }

  /// One value for all lines of a skeleton, and one for each file or variable that the first run
  /// lacks.
  void add_lines_and_files() {
    std::map<std::pair<bool, std::uint64_t>, std::size_t> places;
    for (const JudgedRun* run : ordinary_) {
      for (const Spot spot : run->reading.spots()) {
        const bool is_missing =
            spot.kind == Spot::Kind::missing_line && run->reading.at(spot) != kCutShort;
        const bool is_file = spot.kind == Spot::Kind::extra_data;
        if (!is_missing && !is_file && spot.kind != Spot::Kind::extra_line) continue;
        if (trim(is_missing ? text_.line(spot.key) : run->reading.extras.at(spot.key).text).empty())
          continue;
        const std::uint64_t key = is_missing ? text_.lines()[spot.key].skeleton : spot.key;
        const auto [entry, is_new] = places.try_emplace({is_file, key}, values_.size());
        if (is_new) values_.push_back(presence_at(spot, *run, experiments_));
        if (is_new && !is_file) measure_lines(values_.back(), key);
        // Its place is the reference's last line at which they differ.
        Value& value = values_[entry->second];
        value.place = std::max<std::size_t>(
            value.place, is_missing ? spot.key : run->reading.extras.at(spot.key).before_line);
      }
    }
  }

 private:
  void add_number(std::size_t id, double epsilon) {
    const Printout::Line& line = text_.lines()[text_.numbers()[id].line];
    const std::string_view text = text_.number(id);
    Value& value = values_.emplace_back();
    value.kind = Value::Kind::number;
    value.place = id;
    value.spot = {Spot::Kind::number, id};
    // Rows without words belong to the heading above them.
    value.column = Digest()
                       .add(line.skeleton, id - line.first_number,
                            line.has_words ? 0 : text_.lines()[line.heading].skeleton)
                       .value();
    value.reference = printed_value(text);
    value.size = std::isfinite(value.reference) ? std::abs(value.reference) : 0;
    value.floor = epsilon * value.size;
    value.follows_clock = clock_.covers(reference_, value.spot);
    if (value.follows_clock) return;
    const ValueIn in_run = [&](const JudgedRun& run) { return number_in(reference_, run, id); };
    measure_gap(value, experiments_, in_run);
    const std::string_view other =
        value.differs() ? *reference_.number_in(value.farthest->reading, id) : text;
    const auto [finer, coarser] = std::minmax({last_place(text), last_place(other)});
    const double unit = finer > 0 ? finer : coarser;
    const bool is_whole = is_whole_number(text) && is_whole_number(other);
    value.slack = is_whole ? 0 : 1.5 * unit;
    measure_movement(value, experiments_, branching_.have_branched, in_run);
    // Noise that the results lack, as in a process id, is in the directed runs too.
    if (value.noise > 0 && !are_results_noisy() && value.widest) {
      value.drift = value.least_drift = 0;
      value.widest = Movement();
    }
    const auto may_count = [&](double number, std::string_view printed) {
      constexpr double kLargestCount = 1e10;
      const bool is_far = value.gap() > kGapOfLayout * value.size;
      return (is_far && std::trunc(number) == number && std::abs(number) < kLargestCount) ||
             is_count(number, last_place(printed) / 2, experiments_);
    };
    const bool are_counts = may_count(value.reference, text) && may_count(value.other, other);
    if (is_whole || (are_counts && value.gap() > value.slack)) return allow_for_count(value);
    allow_for_printing(value, text, other, unit);
  }

  /// A count, such as of iterations, may differ by as much as rounding or a loop's length made it.
  void allow_for_count(Value& value) const {
    value.is_exact = true;
    if (!value.widest) return;
    value.yardstick = 0;
    value.slack = std::max(2 * value.least_drift + value.drift,
                           branching_.have_branched && value.drift > 0
                               ? static_cast<double>(branching_.most_calls)
                               : 0);
    value.drift = 0;
  }

  /// printf may obey the rounding mode, so a drift of one unit shows nothing.
  void allow_for_printing(Value& value, std::string_view text, std::string_view other,
                          double unit) const {
    if (value.drift > 1.5 * unit || unit <= value.floor || !std::isfinite(value.gap())) return;
    const std::size_t digits = std::max(significant_digits(text), significant_digits(other));
    value.is_exact = digits < kDigitsOfResult ||
                     (!value.differs() && is_count(value.reference, unit / 2, experiments_));
    if (digits < kDigitsToTip) value.slack = 0;
    value.drift = value.least_drift = 0;
    if (!value.widest) return;
    value.widest = Movement();
    value.late.reset();
    if (value.is_exact) value.yardstick = 0;
    // A difference of numbers near 1 that is 0 in one run, whichever way that rounds.
    constexpr double kNoiseFloor = 1e-13;
    if (value.reference * value.other == 0 && value.gap() > 0 && value.gap() < kNoiseFloor) {
      value.slack = value.drift = kNoiseFloor;
      value.yardstick = 0;
    }
  }

  [[nodiscard]] bool are_results_noisy() const {
    return std::ranges::any_of(experiments_.settings, &SettingRuns::is_noisy);
  }

  [[nodiscard]] std::uint64_t count_in(const JudgedRun& run, std::uint64_t skeleton) const {
    const auto [counts, is_new] = line_counts_.try_emplace(&run);
    if (is_new) counts->second = reference_.changed_line_counts(run.reading);
    const auto count = counts->second.find(skeleton);
    return count == counts->second.end() ? reference_.line_count(skeleton) : count->second;
  }

  /// Whether a setting has as many of these lines for each rank or thread as the first.
  [[nodiscard]] bool is_printed_by_each(std::uint64_t skeleton) const {
    const JudgedRun& first = experiments_.first();
    const std::uint64_t ours = reference_.line_count(skeleton);
    const auto ranks = [](const JudgedRun& run) {
      return static_cast<std::uint64_t>(run.observed.run.ranks);
    };
    return std::ranges::any_of(experiments_.settings, [&](const SettingRuns& setting) {
      const JudgedRun& run = *setting.first;
      const std::uint64_t theirs = count_in(run, skeleton);
      return theirs != ours &&
             (theirs * ranks(first) == ours * ranks(run) ||
              theirs * first.conditions().threads == ours * run.conditions().threads);
    });
  }

  /// Rows may come in another order, and the ranks' lines hold their own shares. So a gap in rows
  /// is sure only where their column has the same length and another total.
  void mark_layout(const std::vector<Value*>& column) const {
    const std::size_t first_line = text_.numbers()[column[0]->place].line;
    const Printout::Line& line = text_.lines()[first_line];
    const bool is_joined = joins_ranks(source_of(text_.sources(), first_line).name);
    double allowed = 0;
    for (const Value* value : column)
      allowed += kYardsticksAllowed * std::max(value->drift, value->floor) + value->slack;
    const auto is_uneven = [&](const JudgedRun* run) {
      return count_in(*run, line.skeleton) != reference_.line_count(line.skeleton);
    };
    const auto has_same_total = [&](const JudgedRun* run) {
      double net = 0;
      double moved = 0;
      for (const Value* value : column) {
        const double change =
            number_in(reference_, *run, value->place).value_or(value->reference) - value->reference;
        net += change;
        moved += std::abs(change);
      }
      return std::abs(net) <= allowed && std::abs(net) <= moved / 10;
    };
    // In a field that is only moved about, a value differs in its leading digits.
    const auto is_far = [](const Value* value) { return value->gap() > 1e-4 * value->size; };
    const bool may_be_reordered = (is_joined || !line.has_words) && column.size() > 1 &&
                                  std::ranges::any_of(column, is_far) &&
                                  std::ranges::all_of(ordinary_, has_same_total);
    if (may_be_reordered || is_printed_by_each(line.skeleton) ||
        (is_joined && std::ranges::any_of(ordinary_, is_uneven))) {
      for (Value* value : column) value->may_be_layout = true;
    }
  }

  /// A line of a solver's history comes once more or less wherever its last step is a close call.
  void measure_lines(Value& value, std::uint64_t skeleton) const {
    value.kind = Value::Kind::lines;
    value.follows_clock = clock_.covers(reference_, value.spot);
    value.column = skeleton;
    const ValueIn in_run = [&](const JudgedRun& run) {
      return static_cast<double>(count_in(run, skeleton));
    };
    Value count;
    count.reference = *in_run(experiments_.first());
    measure_gap(count, experiments_, in_run);
    measure_movement(count, experiments_, true, in_run);
    const bool is_history = branching_.have_branched && count.reference > 2 &&
                            count.gap() <= static_cast<double>(branching_.most_calls);
    const bool is_rounded = count.drift > 0 && count.gap() <= 3 * count.drift &&
                            (are_results_noisy() || count.noise == 0);
    if (!is_history && !is_rounded) return;
    value.yardstick = 0;
    value.slack = 1;
  }

  const Experiments& experiments_;
  const Branching& branching_;
  const ClockEffects& clock_;
  Values& values_;
  const ReferenceRun& reference_ = *experiments_.reference;
  const Printout& text_ = reference_.text();
  const std::vector<const JudgedRun*> ordinary_ = experiments_.ordinary_runs();
  mutable std::map<const JudgedRun*, std::map<std::uint64_t, std::uint64_t>> line_counts_;
};

}  // namespace

std::optional<double> number_in(const ReferenceRun& reference, const JudgedRun& run,
                                std::size_t id) {
  const std::optional<std::string_view> text = reference.number_in(run.reading, id);
  return text ? std::optional(printed_value(*text)) : std::nullopt;
}

ClockEffects clock_effects_in(const Experiments& experiments) {
  ClockEffects effects;
  for (const SettingRuns& setting : experiments.settings) {
    ClockRuns runs{&setting.first->reading};
    for (const JudgedRun* run : setting.retimed) runs.retimed.push_back(&run->reading);
    for (const JudgedRun* run : {setting.rounded.up, setting.rounded.down}) {
      // One that did other work has read the clock more often or less.
      if (run != nullptr &&
          run->observed.seen.covered_calls() == setting.first->observed.seen.covered_calls())
        runs.same_ticks.push_back(&run->reading);
    }
    if (setting.real != nullptr) runs.real = &setting.real->reading;
    effects.add(*experiments.reference, runs);
  }
  return effects;
}

void add_output_values(const Experiments& experiments, const Branching& branching, double epsilon,
                       Values& values) {
  const ClockEffects clock = clock_effects_in(experiments);
  TextValues text(experiments, branching, clock, values);
  text.add_numbers(epsilon);
  add_field_values(experiments, clock, values);
  text.add_lines_and_files();
}

}  // namespace redscope
