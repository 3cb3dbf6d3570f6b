#pragma once

#include "experiments/learning/training_result.hpp"
#include "plots/report.hpp"

/// What the reports of `hogwild` and `stale` share.
namespace redscope::learning {

struct TrainerColumn {
  std::string heading;
  std::function<std::string(const Trainer&)> cell;
};

/// The title, the problem, the quality beside the yardsticks, notes, data and the verdict.
Report training_report(const TrainingResult& result);

/// A row for each trainer but the yardsticks.
Table trainer_table(std::string title, const std::vector<Trainer>& trainers,
                    const std::vector<TrainerColumn>& columns);

enum class Effort { passes, seconds };

inline const std::vector<double>& spent(const TrainingRun& run, Effort effort) {
  return effort == Effort::passes ? run.progress.passes : run.progress.seconds;
}

/// The learning curve of each trainer's first sound run, without the yardsticks.
Chart::Panel progress_panel(const std::vector<Trainer>& trainers, Effort against,
                            const std::string& score);

/// Every run's quality; empty if there is only one trainer.
std::optional<Chart::Panel> quality_panel(const TrainingResult& result);

}  // namespace redscope::learning
