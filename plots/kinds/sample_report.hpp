#pragma once

#include "analysis/sample/sample_result.hpp"
#include "plots/report.hpp"

namespace redscope {

Report report_of(const SampleResult& result);

/// The distribution of each family's results.
Histogram histogram_of(const SampleResult& result);

}  // namespace redscope
