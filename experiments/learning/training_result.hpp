#pragma once

#include <functional>

#include "experiments/learning/outcome.hpp"
#include "support/document.hpp"
#include "support/verdict.hpp"

namespace redscope::learning {

enum class Role {
  contender,
  simulated,  ///< a contender whose time means nothing
  trees,      ///< a yardstick: synchronous training under random reduction trees
  seeds,      ///< a yardstick: synchronous training with other sampling seeds
};

constexpr auto words_of(Role) { return std::array{"contender", "simulated", "trees", "seeds"}; }

/// Picks a number from a run, as `&TrainingRun::quality` does.
using RunMeasure = std::function<std::optional<double>(const TrainingRun&)>;

/// The repeated runs of one way to train.
struct Trainer {
  [[nodiscard]] bool is_yardstick() const { return role == Role::trees || role == Role::seeds; }

  /// The runs that did not diverge.
  [[nodiscard]] std::vector<const TrainingRun*> sound_runs() const;

  /// Over the sound runs that have the number.
  [[nodiscard]] std::vector<double> values(const RunMeasure& measure) const;
  [[nodiscard]] std::optional<double> median(const RunMeasure& measure) const;

  std::string name;
  Role role = Role::contender;
  std::vector<TrainingRun> runs = {};
  /// The standard deviation of the sound runs' models over their mean, both as vectors' lengths.
  std::optional<double> model_spread = {};
};

/// What the results of `hogwild` and `stale` share.
struct TrainingResult : Result {
  struct Problem {
    std::string name;
    std::string source;
    std::string description;
    Schedule schedule;  ///< `stale` saves only its epochs
  };

  TrainingResult(const char* kind_word, const char* maker) : Result{kind_word, maker} {}

  [[nodiscard]] const TrainingRun& first_run() const { return trainers[0].runs[0]; }

  Problem problem;
  Quality judged_by = Quality::test_accuracy;
  bool is_interrupted = false;
  std::vector<Trainer> trainers;  ///< at least one, and each has a run
};

/// Maps the header too.
void map_training(Mapping& json, TrainingResult& result);

/// A run that diverged is a finding.
Verdict verdict_of(const TrainingResult& result);

}  // namespace redscope::learning
