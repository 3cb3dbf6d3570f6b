#pragma once

#include "analysis/trace/recording.hpp"

namespace redscope::traced {

/// Where each rank of a run is at a time, which is the share of all their statements that have run.
/// A rank's load may change during a run, so they are kept in step by their reductions.
class Timeline {
 public:
  /// `lengths` has the statements of each rank.
  Timeline(const Recording& recording, const std::vector<std::uint64_t>& lengths);

  [[nodiscard]] double time_at(std::uint64_t rank, std::uint64_t position) const;
  [[nodiscard]] std::vector<Stretch> stretches(double from, double to) const;

  /// The time of the same reduction in another run; empty unless that makes as many.
  [[nodiscard]] std::optional<double> time_in(const Timeline& other, double time) const;

 private:
  // At the start, at each reduction and at the end.
  std::vector<std::vector<double>> positions_;  // by rank
  std::vector<double> times_;
};

}  // namespace redscope::traced
