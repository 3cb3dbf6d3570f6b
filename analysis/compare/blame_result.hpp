#pragma once

#include "analysis/compare/rerun_result.hpp"

namespace redscope {

/// A site whose order moves the output.
struct Culprit {
  SiteSummary site;
  std::uint64_t runs = 0;  ///< with this site alone perturbed
  std::uint64_t moved_runs = 0;
  /// The largest change in a number, over the larger of its two sizes; 1 for a change of another
  /// kind.
  double effect = 0;
};

enum class BlameOutcome {
  confirmed,    ///< with the culprits exact, nothing moved
  steady,       ///< nothing moved in the first place
  only_noise,   ///< nothing moved but what differs even under one order
  unexplained,  ///< something moved, and then did not
  interrupted,
};

constexpr auto words_of(BlameOutcome) {
  return std::array{"confirmed", "steady", "only_noise", "unexplained", "interrupted"};
}

struct BlameResult : RerunResult {
  BlameResult() { kind = "blame"; }

  std::vector<Culprit> culprits;  ///< the strongest first
  BlameOutcome outcome = BlameOutcome::interrupted;
  std::uint64_t confirming_orders = 0;
  std::vector<std::string> cure;
  bool cure_fails = false;    ///< the run or its test fails with the culprits exact
  std::string ending;         ///< of the ordinary run; empty for success
  std::string noise;          ///< the first thing that differs even under one order, if any
  std::uint64_t resumed = 0;  ///< the runs that an interrupted search had made
};

void map_value(Mapping& json, BlameResult& result);

}  // namespace redscope
