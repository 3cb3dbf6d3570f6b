#pragma once

#include "analysis/compare/vary_result.hpp"
#include "analysis/trace/trace_result.hpp"
#include "analysis/verdict/reasons.hpp"

namespace redscope {

enum class Cause { reduction_order, local_sums, threads, arrival_order, library, build, clock };

constexpr auto words_of(Cause) {
  return std::array{"reduction-order", "local-sums", "threads", "arrival-order",
                    "library",         "build",      "clock"};
}

/// Where a verdict was reached: at a reduction, a printed number or an element of a field.
struct Landmark {
  std::string place = {};  ///< in words
  std::string site = {};
  std::uint64_t call = 0;
  std::vector<Frame> stack = {};
  std::string file = {};
  std::optional<std::uint64_t> line = {};
  std::string reference = {};  ///< its value in the first run
  std::string other = {};
  std::optional<double> ratio = {};      ///< of the gap to the yardstick
  std::optional<double> gap = {};        ///< as a share of the value
  std::optional<double> yardstick = {};  ///< likewise; without a `ratio`, what a directed run did
  bool is_noise = false;                 ///< it differs between runs of one setting
};

/// The gap and the yardstick along a run, each over its value's size, and the worst of each
/// stretch.
struct GapCurve {
  std::string along;  ///< such as "reduction" or "line of out.txt"
  std::vector<std::array<double, 3>> points;
  std::optional<double> verdict_at;
};

struct ExplainResult : RerunResult {
  ExplainResult() { kind = "explain"; }

  std::vector<std::string> over;
  Explanation verdict = Explanation::inconclusive;
  /// The same but for `unsettled`, and for calls that were not compared.
  std::optional<Explanation> verdict_on_results;
  std::vector<Ground> grounds;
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
  bool has_loose_extremes = false;      ///< the cause is a minimum or maximum
  std::vector<Landmark> unsettled;      ///< what differs, and may describe the layout or be wrong
  std::vector<Landmark> unused;         ///< what differs in the set-up, or never reaches a result
  std::vector<std::string> suggested;   ///< the arguments that set `unsettled` aside
  std::vector<std::vector<std::string>> needed;  ///< the commands of the planned runs to be made
  std::optional<VariedData> field;               ///< the variable that `first` is in
  std::vector<std::string> set_aside;            ///< what was not judged, and why
  std::vector<GapCurve> curves;
  std::optional<Baseline> found;     ///< for `check`, if the verdict is `same` or `rounding`
  bool is_traced = false;            ///< the program was built with `redscope compile --trace`
  std::optional<TraceResult> trace;  ///< if its statements were compared
};

void map_value(Mapping& json, ExplainResult& result);

}  // namespace redscope
