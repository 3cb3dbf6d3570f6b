#pragma once

#include <algorithm>
#include <cmath>

#include "analysis/errors/mean_interval.hpp"
#include "experiments/approx/flips/flips_result.hpp"

/// What the report and the picture of a campaign both work out.
namespace redscope::approx {

/// A share in percent, with Wilson's 95% interval.
inline MeanInterval rate_of(std::uint64_t hit_count, std::uint64_t trial_count) {
  constexpr double kZ = 1.959964;  // the normal distribution's 97.5% point
  const auto hits = static_cast<double>(hit_count);
  const auto trials = static_cast<double>(trial_count);
  const double middle = (hits + kZ * kZ / 2) / (trials + kZ * kZ);
  const double half = kZ * std::sqrt(hits * (trials - hits) / std::max(trials, 1.0) + kZ * kZ / 4) /
                      (trials + kZ * kZ);
  return {100 * hits / trials, hits == 0 ? 0 : 100 * (middle - half),
          hits == trials ? 100 : 100 * (middle + half), std::max<std::uint64_t>(trial_count, 2)};
}

inline std::uint64_t flips_with(Effect effect, const FlipsResult::Protected& protection) {
  return protection.counts.effects[static_cast<std::size_t>(effect)].count;
}

inline std::uint64_t all_flips(const FlipsResult::Protected& protection) {
  std::uint64_t total = 0;
  for (const Effect effect : kEffects) total += flips_with(effect, protection);
  return total;
}

inline MeanInterval silent_rate(const FlipsResult::Protected& protection) {
  return rate_of(flips_with(Effect::silent, protection), all_flips(protection));
}

inline MeanInterval right_rate(const FlipsResult::Protected& protection) {
  return rate_of(all_flips(protection) - flips_with(Effect::silent, protection) -
                     flips_with(Effect::crash, protection),
                 all_flips(protection));
}

/// A cost without an interval, such as the unprotected run's, counts as one timing.
inline MeanInterval time_ratio(const FlipsResult::Protected& protection) {
  const auto [low, high] =
      protection.cost_interval.value_or(std::array{protection.cost, protection.cost});
  return {protection.cost, low, high, low < high ? 2U : 1U};
}

/// The effects by bit without protection and under `best`, which may be null; then each
/// protection's right answers and time.
Chart flips_chart(const std::string& title, const FlipsResult& result,
                  const FlipsResult::Protected* best);

}  // namespace redscope::approx
