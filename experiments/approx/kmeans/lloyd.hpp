#pragma once

#include <functional>
#include <redscope/perforate.hpp>
#include <span>
#include <vector>

#include "experiments/approx/kmeans/centres.hpp"

namespace redscope::approx {

/// Lloyd's algorithm has converged when no more than this share of the points change cluster.
inline constexpr double kConvergedShare = 1e-3;
/// A chosen limit, since an approximate run may never converge.
inline constexpr std::size_t kMostIterations = 500;

/// Adds the arrays of all ranks, in place.
using SumAcrossRanks = std::function<void(std::span<double>)>;

/// The steps of Lloyd's algorithm on one rank's points. A cluster's sum changes only by the points
/// that join or leave it.
class Clustering {
 public:
  Clustering(const Points& points, Points centres, SumAcrossRanks sum);

  /// Puts each chosen point in the cluster of its nearest centre.
  void assign(std::span<const std::uint32_t> chosen);

  /// Takes a point out of its cluster until it is next assigned.
  void withdraw(std::uint32_t point);

  /// Collective. Moves the centres to their clusters' means. Returns the share of the assignments
  /// since the last call that changed a point's cluster.
  double recentre();

  /// Moves the centres without communication, using the other ranks' last known sums.
  void recentre_locally();

  /// How many assignments in a row have left the point in its cluster.
  [[nodiscard]] std::size_t times_unmoved(std::size_t point) const {
    return states_[point].times_unmoved;
  }
  [[nodiscard]] std::size_t points() const { return states_.size(); }
  [[nodiscard]] const Points& centres() const { return centres_; }
  [[nodiscard]] const std::vector<double>& own_sums() const { return own_; }

 private:
  struct PointState {
    std::uint16_t cluster = UINT16_MAX;
    std::uint8_t times_unmoved = 0;
    bool is_counted = false;
  };

  void count(std::uint32_t point, double weight);
  void move_to_means(std::span<const double> all);

  const Points& points_;
  Points centres_;
  SumAcrossRanks sum_;
  std::vector<PointState> states_;
  std::vector<double> own_;  // each cluster's sum and size; then the changes and the assignments
  std::vector<double> others_;
};

void plain_lloyd(Clustering& clustering);

/// With the shortcuts that docs/approximation.md lists.
void best_effort_lloyd(Clustering& clustering, const Knobs& knobs, std::uint64_t seed);

}  // namespace redscope::approx
