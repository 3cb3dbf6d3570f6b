#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>

namespace redscope {

/// How long a run may take, where the user gave no --timeout. The first has no limit.
class TimeLimits {
 public:
  /// `jobs` runs share the machine.
  explicit TimeLimits(std::size_t jobs = 1) : jobs_(static_cast<double>(jobs)) {}

  /// A run has ended by itself. The first of each setting counts.
  void note_end(std::size_t setting, double seconds) {
    const double limit = ((kMargin * seconds) + kSpareSeconds) * jobs_;
    if (by_setting_.empty()) first_ = limit;
    by_setting_.try_emplace(setting, std::max(first_, limit));
  }

  [[nodiscard]] bool knows(std::size_t setting) const { return by_setting_.contains(setting); }

  /// A setting that has not ended yet may be far slower than the first, as 1 rank is than 64. So
  /// its limit counts from `active_at`, the last second at which the run showed progress.
  [[nodiscard]] double seconds_for(std::size_t setting, double active_at = 0) const {
    if (knows(setting)) return by_setting_.at(setting);
    return std::min(active_at + first_, kMostExtension * first_);
  }

 private:
  // Chosen limits. The last ends a run that iterates for ever.
  static constexpr double kMargin = 10;
  static constexpr double kSpareSeconds = 10;
  static constexpr double kMostExtension = 20;

  double jobs_;
  double first_ = HUGE_VAL;
  std::map<std::size_t, double> by_setting_;
};

}  // namespace redscope
