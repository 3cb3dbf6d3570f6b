#pragma once

#include "experiments/hogwild/sparsity.hpp"
#include "experiments/hogwild/stalling.hpp"
#include "experiments/learning/training_result.hpp"
#include "plots/report.hpp"

namespace redscope::learning {

struct HogwildResult : TrainingResult {
  HogwildResult() : TrainingResult("hogwild", "redscope-hogwild") {}

  /// Whether the contenders ran on several counts of threads.
  [[nodiscard]] bool sweeps_threads() const;

  /// What speeds are held against: `serial`, or else the first contender whose time means
  /// something. Null if there is none.
  [[nodiscard]] const Trainer* speed_baseline() const;

  Sparsity sparsity;
  std::uint64_t threads = 0;  ///< of each rank; the most, if there are several counts
  std::uint64_t cores = 0;    ///< of each rank; 0 if it is unknown
  Stalling stalling;
  std::uint64_t batch = 0;
  std::uint64_t yardstick_batch = 0;  ///< 0 if there are no yardsticks, or it is unknown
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
  json.unless_empty("cores", result.cores);
  json.unless_empty("stragglers", result.stalling.who);
  json.unless_empty("pause", result.stalling.seconds);
  json("batch", result.batch);
  json.unless_empty("yardstick_batch", result.yardstick_batch);
  json("minimum_cut", result.minimum_cut);
}

Verdict verdict_of(const HogwildResult& result);
Report report_of(const HogwildResult& result);

}  // namespace redscope::learning
