#pragma once

#include "analysis/trace/counterpart.hpp"
#include "analysis/trace/source_text.hpp"

namespace redscope::traced {

/// All that the two recordings show about an origin. Its runs, descendants and stack are left to
/// the caller.
Origin describe_origin(const Sides& sides, const Parting& parting, SourceFiles& files);

}  // namespace redscope::traced
