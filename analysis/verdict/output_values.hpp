#pragma once

#include "analysis/compare/clock_effects.hpp"
#include "analysis/verdict/value.hpp"

namespace redscope {

/// What the runs' loops show of their outputs.
struct Branching {
  bool have_branched = false;    ///< a loop has another length in some ordinary run
  std::uint64_t most_calls = 0;  ///< by which such runs differ at one site
};

ClockEffects clock_effects_in(const Experiments& experiments);

/// The printed numbers, the elements of fields, the lines that runs add or drop, and the rest, each
/// with its gap and its movements. `epsilon` is that of the narrowest type that the program
/// reduces.
void add_output_values(const Experiments& experiments, const Branching& branching, double epsilon,
                       Values& values);

/// A printed value in a run, if the run has it.
std::optional<double> number_in(const ReferenceRun& reference, const JudgedRun& run,
                                std::size_t id);

}  // namespace redscope
