#include "experiments/approx/kmeans/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reducers/random/random_stream.hpp"
#include "support/memory_limit.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {
namespace {

constexpr std::size_t kDimension = 16;       // of generated points: one fills a cache line
constexpr float kLargestCoordinate = 1e15F;  // sums of squares stay below a float's 3e38

Points clouds(std::size_t count, std::size_t clusters, double drift, std::uint64_t seed) {
  require_memory(static_cast<double>(count) * kDimension * 12, "the generated points");
  RandomStream random({seed, Purpose::data});
  std::vector<double> middles(clusters * kDimension);
  std::vector<double> headings(middles.size());
  for (auto* values : {&middles, &headings})
    std::ranges::generate(*values, [&] { return random.bell(); });
  Points points{kDimension, std::vector<float>(count * kDimension)};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = random.below(clusters) * kDimension;
    const double moved = drift * static_cast<double>(i) / static_cast<double>(count);
    for (std::size_t j = 0; j < kDimension; ++j) {
      points.values[i * kDimension + j] =
          static_cast<float>(middles[at + j] + moved * headings[at + j] + 0.8 * random.bell());
    }
  }
  return points;
}

}  // namespace

Points load_points(const KernelInput& input, std::size_t default_size, double drift) {
  Points points = input.file.empty() ? clouds(input.size > 0 ? input.size : default_size,
                                              input.clusters, drift, input.seed)
                                     : read_points(input.file);
  if (points.size() < input.clusters) {
    throw UserError(fmt::format("{} points cannot make {} clusters; lower --clusters",
                                points.size(), input.clusters));
  }
  if (std::ranges::any_of(points.values,
                          [](float x) { return std::abs(x) > kLargestCoordinate; })) {
    throw UserError("a coordinate is above the limit of 1e15; scale the points");
  }
  std::vector<double> sums(points.dimension);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += points[i][j];
  }
  for (double& sum : sums) sum /= static_cast<double>(points.size());
  for (std::size_t i = 0; i < points.values.size(); ++i)
    points.values[i] = static_cast<float>(points.values[i] - sums[i % points.dimension]);
  return points;
}

Points first_centres(const Points& points, std::size_t among, const KernelInput& input) {
  RandomStream random({input.seed, Purpose::model});
  std::set<std::size_t> chosen;
  while (chosen.size() < input.clusters)
    chosen.insert(random.below(std::max<std::size_t>(among, input.clusters)));
  Points centres{points.dimension, {}};
  for (const std::size_t i : chosen)
    centres.values.insert(centres.values.end(), points[i], points[i] + points.dimension);
  return centres;
}

}  // namespace redscope::approx
