#pragma once

#include <map>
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

/// The statements of those events, and of all that they were computed from.
std::set<const Statement*> statements_feeding(const Flow& flow,
                                              std::vector<DifferingResult> results);

struct Visits {
  std::uint64_t all = 0;
  std::uint64_t descended = 0;  ///< from a candidate
};

/// Of each statement, in the last tenth of the stretch's kSharedPart.
std::map<const Statement*, Visits> last_visits(const Blame& blame,
                                               const std::vector<Candidate>& candidates);

}  // namespace redscope::traced
