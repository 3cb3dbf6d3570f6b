#pragma once

#include "analysis/trace/blame.hpp"

namespace redscope::traced {

/// A reduced or printed number that differs between the runs.
struct DifferingResult {
  double value = 0;  ///< in the run that is being judged
  double slack = 0;  ///< what printing may have changed
};

/// A statement at which a difference starts that lasts.
struct Candidate {
  EventId event = 0;  ///< its first visit that starts one
  std::uint64_t descendants = 0;
  bool reaches_result = false;
  double final_share = 0;  ///< of the stretch's last events, that are its descendants

  [[nodiscard]] double weight() const {
    return static_cast<double>(descendants + 1) * (reaches_result ? 10 : 1);
  }
};

/// Of a stretch that is cut off, the two runs share only this much for certain.
inline constexpr double kSharedPart = 0.8;

/// The likeliest first. A difference lasts if it reaches one of the results, or lives long and
/// spreads.
std::vector<Candidate> find_candidates(const Blame& blame, std::vector<DifferingResult> results,
                                       bool is_cut_off);

/// The origins of the foreign events that give one of these values, the earliest first.
std::vector<Candidate> find_forebears(const Blame& blame, const std::vector<double>& values);

/// The events that give one of the results.
std::vector<EventId> events_giving(const Flow& flow, std::vector<DifferingResult> results);

}  // namespace redscope::traced
