#include "experiments/learning/training_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/learning/training_verdict.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

Table quality_over_runs(const TrainingResult& result) {
  const Quality kind = result.judged_by;
  Table table{"The answer, over repeated runs",
              {{quality_name(kind), "median", "least", "greatest", "model's spread"}}};
  for (const Trainer& trainer : result.trainers) {
    const auto median = trainer.median(&TrainingRun::quality);
    if (!median) continue;
    const auto [least, greatest] = std::ranges::minmax(trainer.values(&TrainingRun::quality));
    table.rows.push_back({trainer.name, quality_text(kind, *median), quality_text(kind, least),
                          quality_text(kind, greatest), interval_text(spread_reading()(trainer))});
  }
  return table;
}

Table quality_over_seeds(const TrainingResult& result, const Trainer& baseline) {
  const Quality kind = result.judged_by;
  Table table{
      "The answer, over seeds",
      {{quality_name(kind), "mean", "95% interval", "against " + baseline.name, "model's spread"}}};
  for (const Trainer& trainer : result.trainers) {
    const BySeed qualities = trainer.by_seed(&TrainingRun::quality);
    const auto quality = mean_over(qualities);
    if (!quality) continue;
    const auto change = difference_between(qualities, baseline.by_seed(&TrainingRun::quality));
    table.rows.push_back({trainer.name, quality_text(kind, quality->mean),
                          quality->repeats > 1 ? quality_text(kind, quality->low) + " to " +
                                                     quality_text(kind, quality->high)
                                               : "one seed",
                          change && &trainer != &baseline ? quality_change_text(kind, *change) : "",
                          interval_text(spread_reading()(trainer))});
  }
  return table;
}

Table without_empty_columns(Table table) {
  for (std::size_t column = table.rows[0].size(); column-- > 1;) {
    const auto is_filled = [&](const Row& row) { return !row[column].empty(); };
    if (std::any_of(table.rows.begin() + 1, table.rows.end(), is_filled)) continue;
    for (Row& row : table.rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return table;
}

}  // namespace

Reading size_reading(const RunMeasure& measure, double scale) {
  return [=](const Trainer& trainer) {
    BySeed figures = trainer.by_seed(measure);
    for (auto& [repeat, figure] : figures) figure *= scale;
    return size_over(figures);
  };
}

Reading spread_reading() {
  return [](const Trainer& trainer) { return size_over(trainer.spread_by_seed()); };
}

Report training_report(const TrainingResult& result) {
  const TrainingResult::Problem& problem = result.problem;
  const bool has_seeds = result.seeds() > 1;
  Report report;
  report.is_verdict_first = true;
  report.title = fmt::format("{} on {}, {}", problem.name, problem.source,
                             counted(problem.schedule.epochs, "epoch"));
  report.facts.push_back({"data", problem.description});
  if (has_seeds)
    report.facts.push_back(
        {"seeds", counted(result.seeds()) + "; figures are means over them, with 95% intervals"});
  report.data = {{"name", "role", "run", std::string(name(result.judged_by)), "seconds"}};
  if (has_seeds) report.data[0].emplace_back("repeat");
  for (const Trainer& trainer : result.trainers) {
    const auto sound = trainer.sound_runs();
    for (std::size_t k = 0; k < sound.size(); ++k) {
      report.data.push_back({trainer.name, std::string(name(trainer.role)), std::to_string(k),
                             fmt::format("{}", sound[k]->quality),
                             fmt::format("{}", sound[k]->seconds())});
      if (has_seeds) report.data.back().push_back(std::to_string(sound[k]->repeat));
    }
  }
  if (report.data.size() <= 2) return report;
  const Trainer* const baseline = quality_baseline(result);
  report.tables.push_back(without_empty_columns(has_seeds && baseline != nullptr
                                                    ? quality_over_seeds(result, *baseline)
                                                    : quality_over_runs(result)));
  return report;
}

Table trainer_table(std::string title, const TrainingResult& result,
                    const std::vector<TrainerColumn>& columns) {
  Table table{std::move(title), {{result.seeds() > 1 ? "mean" : "median"}}};
  for (const TrainerColumn& column : columns) table.rows[0].push_back(column.heading);
  for (const Trainer* trainer : result.contenders()) {
    Row& row = table.rows.emplace_back(Row{trainer->name});
    for (const TrainerColumn& column : columns) {
      const auto figure = column.reading(*trainer);
      row.push_back(figure && std::isinf(figure->mean) ? "missed" : interval_text(figure));
    }
  }
  return without_empty_columns(std::move(table));
}

}  // namespace redscope::learning
