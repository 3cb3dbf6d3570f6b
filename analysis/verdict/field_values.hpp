#pragma once

#include "analysis/compare/clock_effects.hpp"
#include "analysis/verdict/value.hpp"

namespace redscope {

/// The elements of each field that differ most, or else one value for the whole field or file.
void add_field_values(const Experiments& experiments, const ClockEffects& clock, Values& values);

}  // namespace redscope
