#pragma once

#include "analysis/verdict/explain_result.hpp"

namespace redscope {

/// Fills in `reasons`: a sentence for each of the grounds that needs one.
void word_reasons(ExplainResult& result);

}  // namespace redscope
