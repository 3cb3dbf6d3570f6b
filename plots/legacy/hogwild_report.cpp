#include <fmt/core.h>

#include <algorithm>

#include "plots/legacy/training.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

Table speed_table(const std::vector<Trainer>& trainers) {
  const auto is_simulated = [](const Trainer& trainer) { return trainer.role == "simulated"; };
  std::vector<TrainerColumn> columns{{"seconds", [&](const Trainer& t) {
                                        return is_simulated(t)
                                                   ? ""
                                                   : brief(t.median("seconds").value_or(0));
                                      }}};
  if (const auto serial = std::ranges::find(trainers, "serial", &Trainer::name);
      serial != trainers.end() && !serial->runs.empty()) {
    columns.push_back({"speed-up", [&, serial](const Trainer& t) {
                         return is_simulated(t)
                                    ? ""
                                    : fmt::format("{:.2f}", serial->median("seconds").value_or(0) /
                                                                t.median("seconds").value_or(1));
                       }});
  }
  const auto figure = [](const char* key, std::string (*text)(Wide)) {
    return [=](const Trainer& t) {
      const auto value = t.median(key);
      return value ? text(*value) : "";
    };
  };
  columns.push_back({"staleness", figure("mean_staleness", brief)});
  columns.push_back({"at most", figure("max_staleness", brief)});
  columns.push_back(
      {"writes lost", figure("lost_share", [](Wide share) { return brief(100 * share) + "%"; })});
  return trainer_table("Speed and collisions", trainers, columns);
}

}  // namespace

Report hogwild_report(const Field& document) {
  const std::vector<Trainer> trainers = trainers_in(document);
  Report report = training_report(document, trainers);
  const Field sparsity = document["sparsity"];
  report.facts.push_back(
      {"sparsity",
       fmt::format("Ω = {}, Δ = {}, ρ ≥ {}", counted(sparsity["omega"].count()),
                   brief(sparsity["delta"].number()), brief(sparsity["rho_at_least"].number()))});
  report.facts.push_back(
      {"workers", fmt::format("{} of {}", counted(document["run"]["ranks"].count(), "rank"),
                              counted(document["threads"].count(), "thread"))});
  if (const Field least = document["minimum_cut"]) {
    std::string text = fmt::format("{:.6g}, by maximum flow", least.number());
    if (const Field cut = document["cut"]; cut && least.number() > 0) {
      text += fmt::format("; the first run is {:.3f}% above it",
                          100 * std::max(0.0, cut.number() / least.number() - 1));
    }
    report.facts.push_back({"least cut", text});
  }
  const bool has_simulation = std::ranges::count(trainers, "simulated", &Trainer::role) > 0;
  if (has_simulation)
    report.notes.emplace_back("Simulated workers take turns on one thread, so they have no speed.");
  if (const Table speeds = speed_table(trainers); speeds.rows.size() > 1)
    report.tables.push_back(speeds);

  Chart chart{report.title,
              {progress_panel(trainers, has_simulation ? "passes" : "seconds", "mean loss")}};
  chart.panels[0].y.is_logarithmic = true;
  if (auto panel = quality_panel(document, trainers)) chart.panels.push_back(std::move(*panel));
  report.figures.emplace_back(std::move(chart));
  return report;
}

}  // namespace redscope
