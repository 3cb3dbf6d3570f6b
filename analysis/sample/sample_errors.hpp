#pragma once

#include "analysis/sample/evaluated_family.hpp"

namespace redscope {

/// Measures each order's results against the reference, and enters them in `result` beside the
/// bounds and the estimates.
void measure_errors(const Problem& problem, const Reference& reference,
                    std::span<const Partition> partitions, std::span<EvaluatedFamily> tried,
                    SampleResult& result);

}  // namespace redscope
