#pragma once

#include "reducers/trees/tree.hpp"
#include "support/document.hpp"

namespace redscope {

/// Nested pairs of operands, such as [[0,1],[2,3]], which must be 0 to n - 1, each once.
void map_value(Mapping& json, Tree& tree);

// LEGACY
Json nested_pairs(const Tree& tree);
Tree tree_in(const Json& pairs);

}  // namespace redscope
