#pragma once

#include "reducers/trees/segment.hpp"
#include "support/document.hpp"

namespace redscope {

/// Nested pairs of operands, such as [[0,1],[2,3]], which must be 0 to n - 1, each once.
void map_value(Mapping& json, Tree& tree);

/// The ranges must follow each other from element 0, and the trees must be over the same ranks.
void map_value(Mapping& json, std::vector<Segment>& segments);

}  // namespace redscope
