#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/learning/task.hpp"
#include "support/stopwatch.hpp"

namespace redscope::learning {

struct ProgressPoint {
  double passes;
  double seconds;
  double score;  ///< the mean loss, or a log-likelihood
};

/// What one training run gave. It is complete on the first rank.
struct Outcome {
  Model model;
  double quality = 0;
  bool has_diverged = false;
  std::vector<ProgressPoint> progress;
  std::map<std::string, double> figures;  ///< by their keys in the result document
};

}  // namespace redscope::learning
