#pragma once

#include "analysis/trace/candidates.hpp"
#include "analysis/trace/counterpart.hpp"
#include "analysis/trace/source_text.hpp"

namespace redscope::traced {

/// All that the two recordings show about an origin. Its runs and its stack are left to the caller.
Origin describe_origin(const Sides& sides, const Candidate& candidate,
                       const Counterpart& counterpart, SourceFiles& files);

/// Where the operand's value was made, through all copies and messages.
EventId maker_of(const Flow& flow, EventId event, std::size_t operand);

}  // namespace redscope::traced
