#pragma once

#include "experiments/hogwild/sparsity.hpp"
#include "experiments/learning/training_result.hpp"
#include "plots/report.hpp"

namespace redscope::learning {

struct HogwildResult : TrainingResult {
  HogwildResult() : TrainingResult("hogwild", "redscope-hogwild") {}

  Sparsity sparsity;
  std::uint64_t threads = 0;  ///< of each rank
  std::uint64_t batch = 0;
  std::optional<double> minimum_cut;  ///< exact, for two terminals
};

inline void map_value(Mapping& json, Sparsity& sparsity) {
  json("omega", sparsity.omega);
  json("delta", sparsity.delta);
  json("rho_at_least", sparsity.rho);
}

inline void map_value(Mapping& json, HogwildResult& result) {
  map_training(json, result);
  json("sparsity", result.sparsity);
  json("threads", result.threads);
  json("batch", result.batch);
  json("minimum_cut", result.minimum_cut);
}

Report report_of(const HogwildResult& result);

}  // namespace redscope::learning
