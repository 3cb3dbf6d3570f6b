#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "plots/legacy/legacy.hpp"

/// What the reports of `hogwild` and `stale` share.
namespace redscope {

/// One of a document's `contenders`.
struct Trainer {
  explicit Trainer(const Field& entry);

  [[nodiscard]] bool is_yardstick() const { return role == "trees" || role == "seeds"; }

  /// Over the runs that did not diverge, and have the figure.
  [[nodiscard]] std::vector<double> values(const std::string& key) const;
  [[nodiscard]] std::optional<double> median(const std::string& key) const;

  std::string name;
  std::string role;
  std::vector<Field> runs;  ///< those that did not diverge
  std::size_t diverged = 0;
  std::optional<double> model_spread;
};

std::vector<Trainer> trainers_in(const Field& document);

std::optional<double> median_of(std::vector<double> values);

struct TrainerColumn {
  std::string heading;
  std::function<std::string(const Trainer&)> cell;
};

/// The title, the problem, the quality beside the yardsticks, notes, data and the verdict.
Report training_report(const Field& document, const std::vector<Trainer>& trainers);

/// A row for each trainer but the yardsticks.
Table trainer_table(std::string title, const std::vector<Trainer>& trainers,
                    const std::vector<TrainerColumn>& columns);

/// The first run of each trainer but the yardsticks, against "seconds" or "passes".
Chart::Panel progress_panel(const std::vector<Trainer>& trainers, const std::string& against,
                            const std::string& score);

/// Every run's quality; empty if there is only one run.
std::optional<Chart::Panel> quality_panel(const Field& document,
                                          const std::vector<Trainer>& trainers);

}  // namespace redscope
