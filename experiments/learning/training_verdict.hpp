#pragma once

#include "experiments/learning/training_result.hpp"
#include "support/verdict.hpp"

/// What the verdicts of `hogwild` and `stale` share.
namespace redscope::learning {

std::string quality_name(Quality kind);
std::string quality_text(Quality kind, double value);

/// "+1.20 points" of accuracy, and else the signed number.
std::string quality_change_text(Quality kind, const MeanInterval& change);

/// What the others' quality is held against: a contender whose reads are never stale, or else the
/// synchronous yardstick, or else the least stale. Null if every contender diverged.
const Trainer* quality_baseline(const TrainingResult& result);

/// A sentence that may open a report, and those that add to it.
struct Finding {
  std::string headline = {};
  std::string details = {};
};

/// What one program adds to its verdict.
struct OwnFindings {
  Finding speed;               ///< or traffic
  bool was_asked_for = false;  ///< then it comes before even a large change in quality
  std::string defect = {};     ///< a sentence, which makes the status a finding
};

/// Its text is the first two of these: a defect, divergence, the quality and the speed, and the
/// model's spread. The rest are its details.
Verdict training_verdict(const TrainingResult& result, const OwnFindings& own);

}  // namespace redscope::learning
