#pragma once

#include "analysis/compare/variation.hpp"
#include "analysis/compare/vary_result.hpp"

namespace redscope {

/// Each number's and variable's digits, spread and tolerance, and the lines that change.
Baseline baseline_of(const Variation& variation);

/// Whether a baseline plainly holds a result: something that moved, a file of data, or a number of
/// many digits. If not, it may be a banner alone.
bool has_evident_result(const Baseline& baseline);

/// An error of 100 spreads is caught even on top of an honest run at the edge of its tolerance.
inline constexpr double kWidestMargin = 40;

/// How many times its spread over `runs` runs a number may be off, if `numbers` numbers vary.
/// analysis/README.md derives it.
double margin_for(std::size_t runs, std::size_t numbers);

}  // namespace redscope
