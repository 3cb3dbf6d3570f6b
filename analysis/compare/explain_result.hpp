#pragma once

#include "analysis/compare/vary_result.hpp"

namespace redscope {

enum class Explanation { same, rounding, not_rounding, inconclusive };

constexpr auto words_of(Explanation) {
  return std::array{"same", "rounding", "not-rounding", "inconclusive"};
}

enum class Cause { reduction_order, local_sums, threads, arrival_order, library };

constexpr auto words_of(Cause) {
  return std::array{"reduction-order", "local-sums", "threads", "arrival-order", "library"};
}

/// Where a verdict was reached: at a reduction, a printed number or an element of a field.
struct Landmark {
  std::string place;  ///< in words
  std::string site;
  std::uint64_t call = 0;
  std::vector<Frame> stack;
  std::string file;
  std::optional<std::uint64_t> line;
  std::string reference;  ///< its value in the first run
  std::string other;
  std::optional<double> ratio;  ///< of the gap to the yardstick
};

/// The gap and the yardstick along a run, each over its value's size, and the worst of each
/// stretch.
struct GapCurve {
  std::string along;  ///< "reduction" or "printed number"
  std::vector<std::array<double, 3>> points;
  std::optional<double> verdict_at;
};

struct ExplainResult : RerunResult {
  ExplainResult() { kind = "explain"; }

  std::vector<std::string> over;
  Explanation verdict = Explanation::inconclusive;
  std::vector<Cause> causes;
  std::optional<Landmark> first;
  std::string last_agreement;
  std::vector<Frame> last_stack;  ///< if that was a reduction
  std::vector<std::string>
      reasons;                    ///< sentences: what the evidence shows, or why it is too little
  std::vector<std::string> cure;  ///< a command
  bool is_rebuilt = false;        ///< by `redscope compile`, which is then no cure
  std::vector<SiteSummary> arrival_sites;
  std::uint64_t judged_calls = 0;
  std::uint64_t judged_numbers = 0;     ///< a variable counts as one
  std::optional<double> largest_ratio;  ///< among the values within rounding
  std::optional<std::uint64_t> digits;  ///< the fewest that a printed number or a variable keeps
  std::string least_steady;             ///< where that is
  bool has_inflated_yardstick = false;  ///< then the baseline leaves out the directed runs
  bool has_loose_extremes = false;      ///< the cause is, or may be, a minimum or maximum
  std::vector<std::string> set_aside;   ///< what was not judged, and why
  std::vector<GapCurve> curves;
  std::optional<Baseline> found;  ///< for `check`, if the verdict is `same` or `rounding`
};

void map_value(Mapping& json, ExplainResult& result);

}  // namespace redscope
