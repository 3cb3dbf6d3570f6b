#pragma once

#include "analysis/compare/variation.hpp"
#include "support/document.hpp"

namespace redscope {

/// Adds the reference's lines, what is known of each number, and `digits`: the fewest that any
/// number keeps among those that order moves.
void add_variation(Json& document, const Variation& variation);

}  // namespace redscope
