#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "analysis/errors/outcomes.hpp"
#include "reducers/trees/family.hpp"

namespace redscope {

/// The most operands that `exact_distribution` takes. RORA has 3^n/2 splits, and FORA's count must
/// fit a TreeCount.
constexpr std::size_t distribution_limit(Family family) { return has_any_order(family) ? 14 : 128; }

/// Every result of FORA, RORA or ROLA, with the number of members that give it. Empty, as soon as
/// that shows, if the data has so many distinct partial results that counting would take minutes.
std::optional<Outcomes> exact_distribution(Family family, std::span<const double> operands,
                                           Arithmetic arithmetic);

}  // namespace redscope
