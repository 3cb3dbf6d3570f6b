#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "experiments/datasets/datasets.hpp"

namespace redscope::approx {

double square_distance(const float* a, const float* b, std::size_t dimension);

/// Centres, laid out for a search by vector code.
class CentreSearch {
 public:
  explicit CentreSearch(const Points& centres);

  /// For each chosen point, the first centre with the least |c|²/2 - c·x, in single precision.
  void find_nearest(const Points& points, std::span<const std::uint32_t> chosen,
                    std::uint32_t* nearest) const;

  static constexpr std::size_t kGroup = 16;  // the floats in a vector of AVX-512

  std::size_t padded;  ///< the centres, in whole groups
  std::vector<float> half_squares;
  std::vector<float> by_coordinate;
};

}  // namespace redscope::approx
