#pragma once

#include "analysis/observation/interposed_run.hpp"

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

struct DescribedCall {
  std::uint64_t number = 0;
  std::string site;
  std::string call;
  std::uint64_t count = 0;
  double total = 0;  ///< the exact sum of the first element
  double result = 0;
  std::vector<Frame> stack;
};

struct FirstDifference {
  DiffCause cause = DiffCause::none;
  std::uint64_t matching_calls = 0;
  /// As each run made it, if it did. Empty if no call differs.
  std::vector<std::optional<DescribedCall>> calls = {};
  std::optional<DescribedCall> last_match = {};
  std::optional<std::uint64_t> rank = {};              ///< whose trace it is in
  std::optional<std::uint64_t> uncompared_calls = {};  ///< across rank counts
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
  };

  DiffResult() : Result{"diff"} {}

  std::array<Run, 2> runs;
  FirstDifference first;
};

void map_value(Mapping& json, DiffResult& result);

/// Reads two results of `observe`, and compares them.
DiffResult diff(const std::array<std::string, 2>& files, const RunRecord& run);

}  // namespace redscope
