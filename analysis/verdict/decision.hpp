#pragma once

#include <span>

#include "analysis/verdict/reasons.hpp"
#include "analysis/verdict/value.hpp"

namespace redscope {

/// What the comparison did not reach (coverage.hpp).
struct MissedCalls {
  std::uint64_t unpaired_calls = 0;
  std::uint64_t uncovered_calls = 0;
  std::uint64_t extra_steps = 0;    ///< unpaired calls of loops that have another length
  bool is_length_rounding = false;  ///< rounding was seen to change that length
};

struct Decision {
  Explanation verdict = Explanation::inconclusive;
  /// The same, if what evidence cannot settle is left out.
  Explanation verdict_on_results = Explanation::inconclusive;
  std::vector<Ground> grounds = {};  ///< the weightiest first
  const Value* at = nullptr;         ///< where it was reached
};

/// The verdict, from the values' findings and from the `grounds` that whole runs give.
Decision decide(std::span<const Value> values, const MissedCalls& coverage,
                std::vector<Ground> grounds);

}  // namespace redscope
