#pragma once

#include <span>

#include "analysis/verdict/value.hpp"

// What rounding does to each value, as far as the directed runs moved it as rounding does.
namespace redscope {

/// Fills in a value's gap and noise. Its `reference` must be set.
void measure_gap(Value& value, const Experiments& experiments, const ValueIn& value_in);

/// Whether ordinary runs of one setting differ there.
bool is_noisy_at(Spot spot, const Experiments& experiments);

/// A difference that has no size, such as a file that only this run has.
Value presence_at(Spot spot, const JudgedRun& run, const Experiments& experiments);

/// Fills in a value's movements, after its gap. A directed run that did other work than its setting
/// counts only if the settings did too (`have_branched`), or if there is no other.
void measure_movement(Value& value, const Experiments& experiments, bool have_branched,
                      const ValueIn& value_in);

/// The same from the distances of one setting's two directed runs, which is all that a field has.
void take_distances(Value& value, std::optional<double> up, std::optional<double> down);

/// Gives each value its yardstick. They must be in the order of the run, with the calls first.
void set_yardsticks(std::span<Value> values, std::optional<std::size_t> late_from);

/// Whether a value of doubles moves as far as rounding to float would take it, all at once.
bool is_rounded_as_float(const Value& value);

}  // namespace redscope
