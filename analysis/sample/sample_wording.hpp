#pragma once

#include "analysis/sample/evaluated_family.hpp"

namespace redscope {

// Both come after `measure_errors`.

/// Adds a sentence on whatever is unusual in the data or its results.
void add_notes(const Problem& problem, const Reference& reference,
               std::span<const EvaluatedFamily> tried, SampleResult& result);

/// A sentence on how many digits to trust, and on what evidence.
std::string digits_to_trust(const Reference& reference, std::span<const EvaluatedFamily> tried,
                            const SampleResult& result);

}  // namespace redscope
