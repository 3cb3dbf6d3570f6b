#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiments/learning/training_result.hpp"
#include "src/program/program.hpp"

namespace redscope::learning {

/// One way to train. `run(k)` is its k-th repetition, and is collective.
struct Contender {
  std::string name;
  std::function<Outcome(std::uint64_t)> run;
  Role role = Role::contender;
};

/// Collective. Runs the contenders in turns, `runs` times each, and gives the first rank's result
/// its `trainers`. Ctrl-C keeps the finished runs. Returns the model of the first run.
Model compare(const Job& job, const std::vector<Contender>& contenders, std::uint64_t runs,
              TrainingResult& result);

}  // namespace redscope::learning
