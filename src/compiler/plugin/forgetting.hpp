#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// Has every store that could overwrite a float forget the shadow there, so that an equal number
/// from elsewhere never inherits it. It runs after the optimisers, which it would only hinder.
/// Returns the clean-ups that GCC must run next.
unsigned forget_at_stores(function* body);

}  // namespace redscope::plugin
