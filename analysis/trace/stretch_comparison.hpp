#pragma once

#include <functional>
#include "analysis/trace/candidates.hpp"
#include "analysis/trace/trace_result.hpp"

namespace redscope::traced {

struct RecordedRun {
  const Recording& recording;
  std::string name;  ///< such as "with 4"
  std::vector<DifferingResult> results;
  bool are_wrong = false;  ///< they differ by more than rounding
  /// Whether the other run gives the event's result at any time, if its samples tell.
  std::function<std::optional<bool>(const Event&)> is_in_other_run = {};
  /// If any, only the origin of these values is looked for.
  std::vector<double> leads = {};
};

/// What one stretch of two runs shows.
struct StretchFinding {
  /// The statement whose stack is wanted.
  struct Visit {
    std::size_t run = 0;  ///< 0 for the reference
    std::string folder;
    Plan plan;
  };

  std::vector<Origin> origins;
  Visit first_visit;
  bool may_start_earlier = false;  ///< the first origin may only take up what was there before
  std::vector<double> leads;       ///< the values to look for in an earlier stretch
  /// Rounding cannot have led to the first origin, and it is what makes the results differ.
  bool is_proof = false;
  bool shares_too_little = false;
  bool has_vanished = false;  ///< the other run gives the reference's results
  bool is_whole = false;
  std::uint64_t compared = 0;
  std::vector<SourcePlace> sums;
  /// By the share of the stretch that has run.
  std::vector<std::array<double, 2>> descent;
  double origin_at = 0;
  /// If the stretch ends the run, the statements that lead to a result that differs.
  std::set<const Statement*> feeders;
  /// Of each run. Empty if rounding may have led to the first origin.
  std::array<std::map<const Statement*, Visits>, 2> last_visits;

  /// Whether the origins have spread to a fifth of those statements' visits, in both runs.
  [[nodiscard]] bool takes_over(const std::set<const Statement*>& statements) const;
};

/// `drift` is as Blame takes it.
StretchFinding compare_stretches(const RecordedRun& reference, const RecordedRun& other,
                                 const Statements& statements, double drift);

}  // namespace redscope::traced
