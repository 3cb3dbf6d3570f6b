#pragma once

#include "experiments/study/study_result.hpp"

namespace redscope::study {

/// The histogram that `redscope sample` draws, with only these families.
Histogram families_histogram(const MeasuredSum& sum, const std::vector<std::string>& families);

/// The share of RORA trees whose relative error is at least a given size, for each distribution.
Chart distributions_chart(const std::vector<MeasuredSum>& sums);

Chart height_chart(const ErrorsByHeight& errors);
Chart size_chart(const std::vector<MeasuredSum>& sizes);

}  // namespace redscope::study
