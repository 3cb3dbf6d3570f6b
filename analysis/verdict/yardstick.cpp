#include "analysis/verdict/yardstick.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

namespace redscope {
namespace {

/// One value's scatter may be small by chance; that of seven in a row is not.
constexpr std::size_t kNeighbours = 3;

/// The scatter of a million operations is a thousandth of their drift. Few sums are longer, so less
/// than that is taken for chance.
constexpr double kLeastShareOfDrift = 1e-3;

/// A field has only its drift, of which this much is taken.
constexpr double kFieldsShareOfDrift = 0.1;

/// Four orders of magnitude, which neither chance nor one step of chaos makes.
constexpr double kLeap = 1e4;

/// In ulps: how far a million equal terms scatter, and how far a later step's sum may at once.
constexpr double kLongestSum = 1e6;
constexpr double kLongestStep = 1e4;

/// Whether so much could be the rounding of numbers of size `scale`, left over when they cancel.
bool may_be_cancellation(const Value& value, double change, double scale) {
  const double epsilon =
      value.size > 0 ? std::max(value.floor / value.size, DBL_EPSILON) : DBL_EPSILON;
  return value.size < scale / kYardsticksAllowed && change <= 10 * kLongestStep * epsilon * scale;
}

/// Whether one direction moved it far more than the other, as one step more of a loop does.
bool is_one_sided(const Value& value, double farther, double nearer) {
  return farther > kLeap * std::max({nearer, value.floor, value.slack / kLeap * 2}) &&
         !may_be_cancellation(value, farther, 1);
}

std::optional<Movement> movement_in(const RoundedRuns& runs, Value& value, bool trusts_jumps,
                                    bool needs_same_work, const ValueIn& value_in) {
  const std::optional<double> nearest =
      runs.nearest == nullptr ? std::nullopt : value_in(*runs.nearest);
  if (!nearest) return std::nullopt;
  struct Shift {
    double distance;
    double value;
    const JudgedRun* run;
  };
  std::vector<Shift> shifts;
  for (const JudgedRun* run : {runs.up, runs.down}) {
    if (run == nullptr) continue;
    const bool is_same_work =
        run->observed.seen.covered_calls() == runs.nearest->observed.seen.covered_calls();
    const std::optional<double> directed = value_in(*run);
    if (directed && (is_same_work || !needs_same_work))
      shifts.push_back({distance_between(*nearest, *directed), *directed, run});
  }
  std::ranges::sort(shifts, {}, &Shift::distance);
  if (shifts.size() == 2 && !trusts_jumps &&
      is_one_sided(value, shifts[1].distance, shifts[0].distance)) {
    // Unless it lands on the other run's value, which shows that a close call can go either way.
    const bool is_reference =
        distance_between(*nearest, value.reference) < distance_between(*nearest, value.other);
    const double miss =
        distance_between(shifts[1].value, is_reference ? value.other : value.reference);
    if (!(miss < value.gap() / kYardsticksAllowed) || value.noise > value.gap() / 2) {
      value.jumped = shifts[1].run;
      shifts.pop_back();
    }
  }
  if (shifts.empty()) return std::nullopt;
  const double drift = shifts.back().distance;
  const bool can_cancel = shifts.size() == 2 && drift > 0 && std::isfinite(drift);
  return Movement{drift, can_cancel
                             ? std::abs((shifts[0].value - *nearest) + (shifts[1].value - *nearest))
                             : drift * (shifts.size() == 1 ? kFieldsShareOfDrift : 1)};
}

void widen(std::optional<Movement>& widest, const Movement& one) {
  widest = Movement{std::max(widest.value_or(one).drift, one.drift),
                    std::max(widest.value_or(one).scatter, one.scatter)};
}

/// A scatter of exactly 0 is a chance of sums that have few terms, whose drift is as good.
double yardstick_of(const Movement& movement) {
  return movement.scatter == 0 ? movement.drift
                               : std::max(movement.scatter, kLeastShareOfDrift * movement.drift);
}

/// The largest figure near a value in its column, both absolutely and relatively, so that neither a
/// value that shrinks nor one that passes through zero lends too much. What leaps up later lends
/// none.
double pooled(const std::vector<Value*>& column, std::size_t at,
              const std::function<double(const Value&)>& figure) {
  const Value& value = *column[at];
  const double own = figure(value);
  double absolute = 0;
  double relative = 0;
  for (std::size_t i = at - std::min(at, kNeighbours);
       i < std::min(at + kNeighbours + 1, column.size()); ++i) {
    const double nearby = figure(*column[i]);
    if (i > at && nearby > kLeap * std::max(own, value.floor) && own > 0) break;
    absolute = std::max(absolute, nearby);
    if (nearby > 0) relative = std::max(relative, nearby / column[i]->size);
  }
  return std::max(own, std::fmin(absolute, relative * value.size));
}

/// Follows a run, and trusts a yardstick only if it has grown from the size of an ulp step by step.
/// One that leaps comes from a seed made of a number's bits, from rint, from a float or from a
/// race.
class Growth {
 public:
  explicit Growth(bool has_calls) : level_(has_calls ? 0 : FLT_EPSILON / kYardsticksAllowed) {}

  void take(Value& value, double own, std::optional<double> late) {
    Column& column = columns_[value.column];
    column.size = std::max(column.size, value.size);
    if (value.kind == Value::Kind::call) largest_ = std::max(largest_, value.size);
    const bool has_digits = kYardsticksAllowed * own < value.size / 10;
    const double scale =
        std::max({1.0, column.size, has_digits && value.kind == Value::Kind::call ? 0 : largest_});
    const double limit = std::max({(column.is_new ? kLongestSum : kLongestStep) * value.floor,
                                   kLeap * level_ * value.size, value.slack});
    const bool has_grown = own <= limit;
    value.has_leapt = !has_grown && !may_be_cancellation(value, own, scale);
    value.is_after_loss = is_lost_;
    if (value.has_leapt) {
      take_without(value, late && *late <= limit ? late : std::nullopt);
    } else {
      value.yardstick = std::max(own, value.floor);
      if (has_grown && value.size > 0) level_ = std::max(level_, own / value.size);
      if (has_grown && !column.is_new && column.had_digits && value.allowed() >= value.size &&
          own > 0)
        is_lost_ = true;
    }
    column.had_digits = column.had_digits || (value.has_digits() && value.drift > 0);
    column.is_new = false;
  }

  [[nodiscard]] double level() const { return level_; }

 private:
  struct Column {
    double size = 0;
    bool had_digits = false;
    bool is_new = true;
  };

  /// A gap that is no wider than rounding was seen to make before needs no yardstick of its own.
  void take_without(Value& value, std::optional<double> late) {
    const double before = std::max(10 * level_ * value.size, value.floor);
    value.yardstick = std::max(before, late.value_or(0));
    value.drift = late ? value.late->drift : before;
    if (value.gap() > value.allowed()) {
      if (!late) value.yardstick.reset();
    } else if (value.size > 0 && (late || !is_rounded_as_float(value))) {
      level_ = std::max(level_, std::max(value.gap() - value.slack, late.value_or(0)) / value.size);
    }
  }

  double level_;  // the largest trusted yardstick so far, as a share of its value
  double largest_ = 0;
  bool is_lost_ = false;
  std::map<std::uint64_t, Column> columns_;
};

}  // namespace

bool is_rounded_as_float(const Value& value) {
  constexpr double kFloatsReach = 100 * FLT_EPSILON;
  return value.has_leapt && value.widest->drift < kFloatsReach * value.size;
}

void measure_gap(Value& value, const Experiments& experiments, const ValueIn& value_in) {
  value.other = value.reference;
  const auto take = [&](const JudgedRun& run, double other) {
    const double gap = distance_between(value.reference, other);
    if (gap > value.gap() || (!value.differs() && gap == 0 && other == 0)) {
      value.other = other;
      value.farthest = &run;
    }
  };
  for (const SettingRuns& setting : experiments.settings) {
    const std::optional<double> first = value_in(*setting.first);
    for (const JudgedRun* run : setting.ordinary()) {
      const std::optional<double> own = value_in(*run);
      if (own) take(*run, *own);
      if (own && first) value.noise = std::max(value.noise, distance_between(*first, *own));
    }
  }
}

bool is_noisy_at(Spot spot, const Experiments& experiments) {
  return std::ranges::any_of(experiments.settings, [&](const SettingRuns& setting) {
    return std::ranges::any_of(setting.ordinary(), [&](const JudgedRun* run) {
      return run->reading.at(spot) != setting.first->reading.at(spot);
    });
  });
}

Value presence_at(Spot spot, const JudgedRun& run, const Experiments& experiments) {
  Value value;
  value.kind = Value::Kind::other;
  value.spot = spot;
  value.other = 1;
  value.noise = is_noisy_at(spot, experiments) ? 1 : 0;
  value.farthest = &run;
  value.is_exact = true;
  return value;
}

void measure_movement(Value& value, const Experiments& experiments, bool have_branched,
                      const ValueIn& value_in) {
  for (const bool needs_same_work : {!have_branched, false}) {
    value.least_drift = HUGE_VAL;
    for (const SettingRuns& setting : experiments.settings) {
      const auto own =
          movement_in(setting.rounded, value, have_branched, needs_same_work, value_in);
      if (!own) continue;
      widen(value.widest, *own);
      value.least_drift = std::min(value.least_drift, own->drift);
    }
    if (value.widest) break;
  }
  for (const SettingRuns& setting : experiments.settings) {
    if (const auto own = movement_in(setting.rounded_late, value, have_branched, false, value_in))
      widen(value.late, *own);
  }
  if (value.widest) value.drift = value.widest->drift;
}

void take_distances(Value& value, std::optional<double> up, std::optional<double> down) {
  if (!up && !down) return;
  const auto [nearer, farther] = std::minmax({up.value_or(*down), down.value_or(*up)});
  value.drift = value.least_drift = is_one_sided(value, farther, nearer) ? nearer : farther;
  value.widest = Movement{value.drift, kFieldsShareOfDrift * value.drift};
}

void set_yardsticks(std::span<Value> values, std::optional<std::size_t> late_from) {
  std::map<std::uint64_t, std::vector<Value*>> columns;
  std::vector<std::size_t> rows(values.size());
  bool has_calls = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!values[i].is_computed() || !values[i].widest) continue;
    rows[i] = columns[values[i].column].size();
    columns[values[i].column].push_back(&values[i]);
    has_calls = has_calls || (values[i].kind == Value::Kind::call && values[i].drift > 0);
  }
  Growth growth(has_calls);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Value& value = values[i];
    if (!value.is_computed() || !value.widest) continue;
    const auto nearby = [&](auto figure) { return pooled(columns[value.column], rows[i], figure); };
    double own = nearby([](const Value& one) { return yardstick_of(*one.widest); });

    // A setting that is rounded far more coarsely than another does not set its own measure.
    const double least = std::max({nearby([](const Value& one) { return one.least_drift; }),
                                   value.floor, value.slack / kYardsticksAllowed});
    const bool is_fine_elsewhere = least <= std::max(10 * kLongestStep * value.floor, value.slack);
    if (is_fine_elsewhere && value.drift > kYardsticksAllowed * least &&
        !may_be_cancellation(value, value.drift, 1)) {
      // That it is so is evidence by itself, so a smaller gap is enough.
      constexpr double kSmallerBy = 30;
      own = least / kSmallerBy;
      value.floor /= kSmallerBy;
      value.drift = least;
    }
    const bool is_late =
        late_from && value.late && (value.kind != Value::Kind::call || value.place > *late_from);
    const auto late = [](const Value& one) { return one.late ? yardstick_of(*one.late) : 0; };
    growth.take(value, own, is_late ? std::optional(nearby(late)) : std::nullopt);
  }
}

}  // namespace redscope
