#include <fmt/core.h>

#include <algorithm>

#include "experiments/hogwild/hogwild_result.hpp"
#include "experiments/learning/training_report.hpp"
#include "plots/any_result.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

Table speed_table(const std::vector<Trainer>& trainers) {
  const auto seconds = [](const Trainer& t) { return t.median(&TrainingRun::seconds).value_or(0); };
  std::vector<TrainerColumn> columns{{"seconds", [&](const Trainer& t) {
                                        return t.role == Role::simulated ? "" : brief(seconds(t));
                                      }}};
  const auto serial = std::ranges::find(trainers, "serial", &Trainer::name);
  const auto speedup = [&](const Trainer& t) {
    return t.role == Role::simulated ? "" : fmt::format("{:.2f}", seconds(*serial) / seconds(t));
  };
  if (serial != trainers.end() && !serial->sound_runs().empty())
    columns.push_back({"speed-up", speedup});
  const auto figure = [](const RunMeasure& measure, std::string (*text)(Wide)) {
    return [=](const Trainer& t) {
      const auto value = t.median(measure);
      return value ? text(*value) : "";
    };
  };
  columns.push_back({"staleness", figure(&TrainingRun::mean_staleness, brief)});
  columns.push_back({"at most", figure(&TrainingRun::max_staleness, brief)});
  columns.push_back({"writes lost", figure(&TrainingRun::lost_share,
                                           [](Wide share) { return brief(100 * share) + "%"; })});
  return trainer_table("Speed and collisions", trainers, columns);
}

}  // namespace

Report report_of(const HogwildResult& result) {
  const std::vector<Trainer>& trainers = result.trainers;
  Report report = training_report(result);
  const auto [omega, delta, rho] = result.sparsity;
  report.facts.push_back({"sparsity", fmt::format("Ω = {}, Δ = {}, ρ ≥ {}", counted(omega),
                                                  brief(delta), brief(rho))});
  report.facts.push_back({"workers", fmt::format("{} of {}", counted(result.run.ranks, "rank"),
                                                 counted(result.threads, "thread"))});
  if (const auto least = result.minimum_cut) {
    std::string text = fmt::format("{:.6g}, by maximum flow", *least);
    if (const TrainingRun& first = result.first_run(); !first.has_diverged && *least > 0) {
      text += fmt::format("; the first run is {:.3f}% above it",
                          100 * std::max(0.0, first.quality / *least - 1));
    }
    report.facts.push_back({"least cut", text});
  }
  const bool has_simulation = std::ranges::count(trainers, Role::simulated, &Trainer::role) > 0;
  if (has_simulation)
    report.notes.emplace_back("Simulated workers take turns on one thread, so they have no speed.");
  if (const Table speeds = speed_table(trainers); speeds.rows.size() > 1)
    report.tables.push_back(speeds);

  Chart chart{
      report.title,
      {progress_panel(trainers, has_simulation ? Effort::passes : Effort::seconds, "mean loss")}};
  chart.panels[0].y.is_logarithmic = true;
  if (auto panel = quality_panel(result)) chart.panels.push_back(std::move(*panel));
  report.figures.emplace_back(std::move(chart));
  return report;
}

}  // namespace redscope::learning

namespace redscope {

void add_hogwild_kinds(std::vector<Kind>& kinds) {
  kinds.push_back(kind_of<learning::HogwildResult>());
}

}  // namespace redscope
