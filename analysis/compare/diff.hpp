#pragma once

#include "analysis/compare/call_matching.hpp"

namespace redscope {

/// What the first call that differs between two runs shows.
enum class DiffCause {
  none,
  order,            ///< the same input, and another result
  upstream,         ///< another input
  other_calls,      ///< one run has a call that the other lacks
  ranks_disagree,   ///< within one run
  beyond_rounding,  ///< a result that no order gives
  outside_window,   ///< the call is known only by its block's digest
  no_calls,
};

constexpr auto words_of(DiffCause) {
  return std::array{"none",           "order",           "upstream",       "other_calls",
                    "ranks_disagree", "beyond_rounding", "outside_window", "no_calls"};
}

/// The call at which the gap between two runs grows the most, over the largest gap before it.
struct GapJump {
  std::array<DescribedCall, 2> calls;
  double before = 0;  ///< each over the sum of its operands' sizes
  double after = 0;
};

struct FirstDifference {
  DiffCause cause = DiffCause::none;
  std::uint64_t matching_calls = 0;
  /// As each run made it, if it did. Empty if no call differs.
  std::vector<std::optional<DescribedCall>> calls = {};
  std::optional<DescribedCall> last_match = {};
  std::optional<std::uint64_t> rank = {};              ///< whose trace it is in
  std::optional<std::uint64_t> uncompared_calls = {};  ///< across rank counts
  std::optional<double> gap = {};  ///< in the call's worst element, over its operands' sizes
  std::optional<GapJump> jump = {};

  /// Whether calls differ that do so in sound runs too, such as the greatest of some timers. They
  /// are passed over, so that they hide no later gap.
  bool has_incidental_gap = false;
  std::vector<DescribedCall> incidental = {};  ///< the first pair of them, if it was kept in full
  bool is_users_op = false;                    ///< of `calls`
};

/// The first reduction at which two observed runs differ.
FirstDifference first_difference(const ObserveResult& a, const ObserveResult& b);

struct DiffResult : Result {
  struct Run {
    std::string file;
    int ranks = 0;
    std::string mpi_library;
    bool has_ended_early = false;
    std::vector<UncoveredCalls> uncovered;
    bool has_loose_extremes = false;  ///< an untraced minimum or maximum had a NaN or -0 operand
  };

  DiffResult() : Result{"diff"} {}

  std::array<Run, 2> runs;
  FirstDifference first;
};

void map_value(Mapping& json, DiffResult& result);

/// Reads two results of `observe`, and compares them.
DiffResult diff(const std::array<std::string, 2>& files, const RunRecord& run);

}  // namespace redscope
