#include "experiments/approx/kmeans/lloyd.hpp"

#include <array>
#include <numeric>

namespace redscope::approx {

Clustering::Clustering(const Points& points, Points centres, SumAcrossRanks sum)
    : points_(points),
      centres_(std::move(centres)),
      sum_(std::move(sum)),
      states_(points.size()),
      own_(centres_.size() * (points.dimension + 1) + 2),
      others_(own_.size()) {}

void Clustering::count(std::uint32_t point, double weight) {
  const std::size_t dimension = points_.dimension;
  double* const sums = &own_[states_[point].cluster * (dimension + 1)];
  for (std::size_t j = 0; j < dimension; ++j) sums[j] += weight * points_[point][j];
  sums[dimension] += weight;
  states_[point].is_counted = weight > 0;
}

void Clustering::withdraw(std::uint32_t point) {
  if (states_[point].is_counted) count(point, -1);
}

void Clustering::assign(std::span<const std::uint32_t> chosen) {
  const CentreSearch search(centres_);
  std::array<std::uint32_t, 512> nearest;
  for (std::size_t at = 0; at < chosen.size(); at += nearest.size()) {
    const auto piece = chosen.subspan(at, std::min(nearest.size(), chosen.size() - at));
    search.find_nearest(points_, piece, nearest.data());
    for (std::size_t i = 0; i < piece.size(); ++i) {
      PointState& state = states_[piece[i]];
      if (nearest[i] != state.cluster) {
        withdraw(piece[i]);
        state = {static_cast<std::uint16_t>(nearest[i])};
        ++own_[own_.size() - 2];
      } else if (state.times_unmoved < UINT8_MAX) {
        ++state.times_unmoved;
      }
      if (!state.is_counted) count(piece[i], 1);
    }
  }
  own_.back() += static_cast<double>(chosen.size());
}

double Clustering::recentre() {
  std::vector<double> all = own_;
  sum_(all);
  for (std::size_t i = 0; i < all.size(); ++i) others_[i] = all[i] - own_[i];
  move_to_means(all);
  own_[own_.size() - 2] = own_.back() = 0;
  return all[all.size() - 2] / std::max(all.back(), 1.0);
}

void Clustering::recentre_locally() {
  std::vector<double> all = own_;
  for (std::size_t i = 0; i < all.size(); ++i) all[i] += others_[i];
  move_to_means(all);
}

/// The centre of an empty cluster stays where it is.
void Clustering::move_to_means(std::span<const double> all) {
  const std::size_t dimension = points_.dimension;
  for (std::size_t k = 0; k < centres_.size(); ++k) {
    const double* const sums = &all[k * (dimension + 1)];
    for (std::size_t j = 0; j < dimension && sums[dimension] > 0; ++j) {
      centres_.values[k * dimension + j] = static_cast<float>(sums[j] / sums[dimension]);
    }
  }
}

void plain_lloyd(Clustering& clustering) {
  std::vector<std::uint32_t> all(clustering.points());
  std::iota(all.begin(), all.end(), 0U);
  for (std::size_t iteration = 0; iteration < kMostIterations; ++iteration) {
    clustering.assign(all);
    if (clustering.recentre() <= kConvergedShare) return;
  }
}

}  // namespace redscope::approx
