// Measures each value's gap and yardstick. judge_verdict.cpp draws the conclusion.

#include <algorithm>
#include <cmath>

#include "analysis/compare/gauging.hpp"
#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/timings.hpp"
#include "analysis/compare/variation.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

void take_farther(GaugedValue& value, double other) {
  GaugedValue candidate = value;
  candidate.other = other;
  const bool is_other_zero = value.gap() == 0 && bits(other) != bits(value.reference);
  if (candidate.gap() > value.gap() || is_other_zero) value.other = other;
}

/// `value_in` gives a run's value, if it has one.
template <class ValueIn>
void gauge(GaugedValue& value, const std::vector<const JudgedRun*>& ordinary,
           const std::vector<RoundedRuns>& rounded, ValueIn value_in) {
  value.other = value.reference;
  for (const JudgedRun* run : ordinary) {
    if (const std::optional<double> other = value_in(*run)) take_farther(value, *other);
  }
  for (const RoundedRuns& runs : rounded) {
    std::array<std::optional<double>, 4> by_mode;
    for (std::size_t mode = 0; mode < runs.size(); ++mode) {
      if (runs[mode] != nullptr) by_mode[mode] = value_in(*runs[mode]);
    }
    if (by_mode[0]) value.measure(*by_mode[0], by_mode[1], by_mode[2], by_mode[3]);
  }
}

/// printf obeys the rounding mode, so a drift of one unit shows only that the number is not exact.
void allow_for_printing(GaugedValue& value, std::string_view text, double unit) {
  constexpr std::size_t kFineDigits = 4;
  if (value.drift > 1.5 * unit || unit <= value.floor) return void(value.slack = unit);
  const bool is_fine = !is_whole_number(text) && significant_places(text).size() >= kFineDigits;
  value.slack = value.drift > 0 ? 2.5 * unit : is_fine ? 1.5 * unit : 0;
  value.drift = value.scatter = 0;
}

}  // namespace

void Judge::gauge_calls(Gauging& gauging) const {
  std::map<Column, std::uint64_t> columns;
  for (std::size_t call = 0; call < calls_.calls.size(); ++call) {
    const TraceRow& row = *calls_.calls[call].row;
    std::map<const JudgedRun*, std::optional<std::vector<double>>> by_run;
    const auto values = [&](const JudgedRun& run) -> auto& {
      const auto [entry, is_new] = by_run.try_emplace(&run);
      if (is_new) entry->second = values_in(run, call);
      return entry->second;
    };
    if (std::ranges::none_of(gauging.ordinary,
                             [&](const JudgedRun* run) { return run != &first_ && values(*run); }))
      continue;
    const std::vector<double> ours = values_of(row);
    for (std::size_t part = 0; part < ours.size(); ++part) {
      const Column column{calls_.calls[call].site, part};
      if (timed_columns_.contains(column)) continue;
      GaugedValue value{columns.try_emplace(column, columns.size()).first->second, call, part,
                        ours[part]};
      value.size = size_of(row, part, ours[part]);
      value.floor = 2 * unit_roundoff(row.is_single ? FloatType::f32 : FloatType::f64) * value.size;
      gauge(value, gauging.ordinary, gauging.rounded, [&](const JudgedRun& run) {
        return values(run) ? std::optional((*values(run))[part]) : std::nullopt;
      });
      gauging.calls.push_back(value);
    }
  }
  gauging.loss = grade(gauging.calls, false);
  for (GaugedValue& value : gauging.calls) {
    // Other ranks may make other groups, and an op need not add.
    if (const SequencedCall& call = calls_.calls[value.place];
        call.groups > 0 || !call.row->is_float_sum)
      value.grade = std::min(value.grade, GaugedValue::Grade::doubtful);
  }
}

void Judge::gauge_numbers(Gauging& gauging) const {
  const Printout& text = reference_->text();
  for (std::size_t id = 0; id < text.numbers().size(); ++id) {
    if (!reference_->selects_number(id)) continue;
    const Spot spot{Spot::Kind::number, id};
    const auto excuses = [&](const JudgedRun* run) {
      return run->reading.at(spot) && is_set_aside(spot, run->reading);
    };
    if (timings_.contains(spot) || std::ranges::any_of(gauging.ordinary, excuses)) {
      const bool is_timing = timing_words(text, id) != TimingWords::none;
      is_timing
          ? void(++gauging.timings)
          : gauging.about_the_launch.push_back(line_name(text.sources(), text.numbers()[id].line));
      continue;
    }
    const Printout::Line& line = text.lines()[text.numbers()[id].line];
    GaugedValue value{Digest().add(line.skeleton, id - line.first_number).value(), id, 0,
                      printed_value(text.number(id))};
    value.size = std::isfinite(value.reference) ? std::abs(value.reference) : 0;
    value.floor = gauging.epsilon * value.size;
    double unit = 0;
    gauge(value, gauging.ordinary, gauging.rounded,
          [&](const JudgedRun& run) -> std::optional<double> {
            if (run.reading.at({Spot::Kind::missing_line, text.numbers()[id].line}))
              return std::nullopt;
            const std::string_view printed = reference_->text_in(run.reading, spot);
            if (const double own = last_place(printed); own > 0)
              unit = unit == 0 ? own : std::min(unit, own);
            return printed_value(printed);
          });
    allow_for_printing(value, text.number(id), unit);
    gauging.numbers.push_back(value);
  }
  grade(gauging.numbers, gauging.loss.has_value());
  doubt_joined_numbers(gauging);
}

/// The ranks' files may hold the same rows in another order, or each rank's own share of a sum. So
/// a gap in them is sure only where a column has the same length and another total.
void Judge::doubt_joined_numbers(Gauging& gauging) const {
  const Printout& text = reference_->text();
  std::set<std::uint64_t> uneven;  // skeletons
  for (const JudgedRun* run : gauging.ordinary) {
    for (const auto& [skeleton, count] : reference_->changed_line_counts(run->reading)) {
      if (count != reference_->line_count(skeleton)) uneven.insert(skeleton);
    }
  }
  std::map<std::uint64_t, std::vector<GaugedValue*>> columns;
  for (GaugedValue& value : gauging.numbers) {
    if (joins_ranks(source_of(text.sources(), text.numbers()[value.place].line).name))
      columns[value.column].push_back(&value);
  }
  for (const auto& [column, values] : columns) {
    const std::uint64_t skeleton = text.lines()[text.numbers()[values[0]->place].line].skeleton;
    double allowed = 0;
    for (const GaugedValue* value : values) allowed += value->allowed();
    const auto has_other_total = [&, &values = values](const JudgedRun* run) {
      double net = 0;
      for (const GaugedValue* value : values) {
        const Spot spot{Spot::Kind::number, value->place};
        if (const auto own = run->reading.at(spot)) net += printed_value(*own) - value->reference;
      }
      return !(std::abs(net) <= allowed);
    };
    if (!uneven.contains(skeleton) && std::ranges::any_of(gauging.ordinary, has_other_total))
      continue;
    for (GaugedValue* value : values) doubt_order(*value, gauging);
  }
}

void Judge::doubt_order(GaugedValue& value, Gauging& gauging) {
  if (value.grade != GaugedValue::Grade::beyond) return;
  value.grade = GaugedValue::Grade::doubtful;
  gauging.has_doubted_order = true;
}

void Judge::gauge_the_rest(Gauging& gauging) const {
  // Only the first setting's runs are measured from their own ordinary run.
  Variation directed(*reference_);
  std::set<std::uint64_t> uneven_lines;
  for (const RoundedRuns& runs : gauging.rounded) {
    for (const JudgedRun* run : std::span(runs).subspan(1)) {
      if (run == nullptr) continue;
      if (&runs == &gauging.rounded[0]) directed.add_order(run->reading);
      for (const Spot spot : reference_->differences(runs[0]->reading, run->reading)) {
        if (spot.kind == Spot::Kind::extra_line) uneven_lines.insert(spot.key);
        if (spot.kind == Spot::Kind::missing_line || spot.kind == Spot::Kind::swapped_lines)
          uneven_lines.insert(reference_->text().lines()[spot.key].skeleton);
      }
    }
  }
  for (const JudgedRun* run : gauging.ordinary) {
    for (const Spot spot : run->reading.spots()) {
      if (spot.kind == Spot::Kind::number || spot.kind == Spot::Kind::ending ||
          run->reading.at(spot) == kCutShort)
        continue;
      const bool is_extra =
          spot.kind == Spot::Kind::extra_line || spot.kind == Spot::Kind::extra_data;
      const std::string name =
          is_extra ? '"' + run->reading.extras.at(spot.key).text + '"' : reference_->place_of(spot);
      const auto field = run->reading.fields.find(spot.key);
      if (is_set_aside(spot, run->reading)) {
        timings_.contains(spot) ? void(++gauging.timings)
                                : gauging.about_the_launch.push_back(name);
      } else if (spot.kind == Spot::Kind::data && field != run->reading.fields.end() &&
                 field->second.differing > 0) {
        gauge_tiles(spot.key, field->second, directed.field_gap(spot.key), gauging);
      } else if (spot.kind == Spot::Kind::data || spot.kind == Spot::Kind::extra_data) {
        gauging.unexplained.push_back(name);
      } else {
        const std::uint64_t skeleton =
            is_extra ? spot.key : reference_->text().lines()[spot.key].skeleton;
        // A line of a solver's history comes once more or less wherever its last step is a close
        // call.
        const bool is_history = reference_->line_count(skeleton) > 2 && gauging.has_branch;
        (uneven_lines.contains(skeleton) || is_history ? gauging.unmeasured : gauging.unexplained)
            .push_back(name);
      }
    }
  }
  grade(gauging.tiles, gauging.loss.has_value());
  doubt_joined_tiles(gauging);
}

/// As for the numbers of text.
void Judge::doubt_joined_tiles(Gauging& gauging) const {
  std::map<std::size_t, double> widest;  // by key: the most that any element may be off
  for (const GaugedValue& value : gauging.tiles)
    widest[value.place] = std::max(widest[value.place], value.allowed());
  for (GaugedValue& value : gauging.tiles) {
    const auto has_other_total = [&](const JudgedRun* run) {
      const auto gap = run->reading.fields.find(value.place);
      return gap != run->reading.fields.end() &&
             !(std::abs(gap->second.net) <=
               widest[value.place] * static_cast<double>(gap->second.differing));
    };
    if (joins_ranks(reference_->name_of(reference_->items()[value.place])) &&
        std::ranges::none_of(gauging.ordinary, has_other_total)) {
      doubt_order(value, gauging);
    }
  }
}

/// A field has only the drift of each tile, which is larger than its real error.
void Judge::gauge_tiles(std::size_t key, const FieldGap& gap, const FieldGap& drift,
                        Gauging& gauging) const {
  constexpr double kShareOfDrift = 0.1;
  const FieldVariable& variable = *reference_->items()[key].variable;
  const auto add = [&](const ElementGap& element, double own_drift) {
    GaugedValue value{key,           key,        gauging.indices.size(), element.reference,
                      element.value, gap.largest};
    const bool is_real = variable.content == FieldVariable::Content::real;
    value.floor =
        is_real && std::isfinite(element.reference) ? ulp(element.reference, variable.type) : 0;
    value.is_measured = drift.elements > 0;
    value.drift = own_drift;
    value.scatter = kShareOfDrift * own_drift;
    value.column = value.part;  // a tile lends no yardstick to the next
    gauging.tiles.push_back(value);
    gauging.indices.push_back(element.index);
  };
  for (std::size_t tile = 0; tile < gap.widest_in_tile.size(); ++tile) {
    const bool has_drift = tile < drift.absolute.size();
    const double absolute = has_drift ? drift.absolute[tile] : 0;
    const ElementGap& widest = gap.widest_in_tile[tile];
    if (widest.absolute() > 0) add(widest, absolute);
    // A small element beside large ones is held to the tile's relative drift.
    const ElementGap& worst = gap.worst_in_tile[tile];
    if (worst.reference == 0 || worst.value == 0 || !std::isfinite(worst.absolute())) continue;
    const double relative = (has_drift ? drift.relative[tile] : 0) * std::abs(worst.reference);
    if (worst.index != widest.index)
      add(worst, std::min(absolute, relative));
    else
      gauging.tiles.back().scatter =
          kShareOfDrift * (gauging.tiles.back().drift = std::min(absolute, relative));
  }
}

void Judge::judge(const std::vector<const JudgedRun*>& ordinary,
                  const std::vector<RoundedRuns>& rounded, ExplainResult& result) {
  const bool is_single = std::ranges::any_of(
      calls_.calls, [](const SequencedCall& call) { return call.row->is_single; });
  Gauging gauging{ordinary, rounded,
                  2 * unit_roundoff(is_single ? FloatType::f32 : FloatType::f64)};
  for (const JudgedRun* run : ordinary) {
    if (const auto branch = partners_in(*run).branch)
      gauging.lone_branch = std::min(*branch, gauging.lone_branch.value_or(*branch));
    const auto& conditions = run->observed.seen.conditions;
    gauging.has_loose_extremes =
        gauging.has_loose_extremes || (conditions && conditions->has_order_dependent_extreme);
    gauging.has_nan_in_extreme =
        gauging.has_nan_in_extreme || (conditions && conditions->has_nan_in_extreme);
  }
  gauging.has_branch = gauging.lone_branch.has_value();
  gauging.first_branch = gauging.lone_branch.value_or(SIZE_MAX);
  for (const RoundedRuns& runs : rounded) {
    for (const JudgedRun* run : runs) {
      if (run != nullptr)
        gauging.first_branch =
            std::min(gauging.first_branch, partners_in(*run).branch.value_or(SIZE_MAX));
      if (run != nullptr &&
          run->observed.seen.covered_calls() != runs[0]->observed.seen.covered_calls())
        gauging.lone_branch.reset();
    }
  }
  gauge_calls(gauging);
  counting_columns_.clear();
  for (const GaugedValue& value : gauging.calls) {
    if (is_count(value)) counting_columns_.emplace(calls_.calls[value.place].site, value.part);
  }
  if (reference_ != nullptr) {
    gauge_numbers(gauging);
    gauge_the_rest(gauging);
  }
  conclude(gauging, result);
}

}  // namespace redscope
