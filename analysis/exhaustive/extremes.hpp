#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reducers/trees/family.hpp"

namespace redscope {

/// The most operands that `extreme_results` takes. Both come to about 2e8 splits, of which RORA has
/// 3^n/2 and FORA n³/6.
constexpr std::size_t extremes_limit(Family family) { return has_any_order(family) ? 18 : 1000; }

/// The least and the greatest result of any tree of FORA, RORA or ROLA, and NaN if a tree gives it:
/// one to three distinct values, in the order of `comes_before`.
std::vector<double> extreme_results(Family family, std::span<const double> operands,
                                    Arithmetic arithmetic);

}  // namespace redscope
