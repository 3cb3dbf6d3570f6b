#pragma once

#include "analysis/trace/timeline.hpp"

namespace redscope::traced {

/// Compares the samples that two runs took from start to end, to tell where a closer look is due.
/// A time is the share of `other`'s statements that have run.
class Survey {
 public:
  Survey(const Recording& reference, const Recording& other);

  /// As TraceResult has it.
  [[nodiscard]] std::vector<std::array<double, 3>> spread() const;

  /// By when a difference has started that goes on to spread. Empty if there is none.
  [[nodiscard]] std::optional<double> onset() const;
  /// The same for a difference of any size.
  [[nodiscard]] std::optional<double> faint_onset() const;

  /// The share by which results differ through rounding, shortly before that time.
  [[nodiscard]] double drift_at(double time) const;

  /// Whether the reference (0) or the other run (1) has such a result; empty unless it was sampled.
  [[nodiscard]] std::optional<bool> has(std::size_t run, const Statement& statement,
                                        std::uint64_t bits) const;

  /// Whether the other run makes only some of the reference's steps, as after a restart.
  [[nodiscard]] bool is_partial() const { return totals_[0] > totals_[1] + totals_[1] / 4; }

  /// By rank, for the two runs to record the same work.
  [[nodiscard]] std::vector<Stretch> stretches_of_reference(double from, double to) const;
  [[nodiscard]] std::vector<Stretch> stretches_of_other(double from, double to) const;

  [[nodiscard]] std::uint64_t statements_of_reference() const { return totals_[0]; }
  [[nodiscard]] std::uint64_t statements_of_other() const { return totals_[1]; }

 private:
  struct Point {
    double time;
    const Statement* statement;
    double value;
    double gap = 0;           ///< to the nearest result of the reference, as a share of the value
    bool is_sizeable = true;  ///< among its statement's results
  };

  [[nodiscard]] double time_in_reference(double time) const;
  [[nodiscard]] std::optional<double> onset(bool (*differs)(const Point&)) const;
  void drop_parts_of_sums();
  static bool differs_widely(const Point& point);

  std::vector<Timeline> timelines_;
  std::array<std::uint64_t, 2> totals_{};
  std::uint32_t level_ = 0;
  std::array<std::vector<std::pair<std::uint32_t, double>>, 2>
      results_;                // sorted, with their statements
  std::vector<Point> points_;  // of `other`, by time
  std::vector<std::pair<double, double>>
      landmarks_;  // a result's times in `other` and in `reference`
};

}  // namespace redscope::traced
