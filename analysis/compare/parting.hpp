#pragma once

#include "support/document.hpp"

namespace redscope {

/// Adds to a `diff` document the first reduction at which two observed runs part, and its cause.
void add_parting(Json& document, const Json& first, const Json& second);

}  // namespace redscope
