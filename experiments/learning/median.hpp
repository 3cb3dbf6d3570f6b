#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "plots/figure.hpp"

namespace redscope::learning {

inline std::optional<double> median_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values, comes_before);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace redscope::learning
