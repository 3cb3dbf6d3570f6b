#pragma once

#include "support/mapping.hpp"

namespace redscope {

/// Gives a stored document the keys that this release would have written, so that the mappings and
/// the reports know one form of each kind. Its "kind" must be text. A document that is up to date
/// stays as it is, and so does a damaged part, which its mapping then names.
void upgrade(Json& document);

}  // namespace redscope
