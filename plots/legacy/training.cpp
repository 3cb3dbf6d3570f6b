#include "plots/legacy/training.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"

namespace redscope {
namespace {

std::string quality_name(const Field& document) {
  return replaced(replaced(replaced(document["quality"].text(), "_", " "), "rmse", "RMSE"),
                  "final log ", "log-");
}

std::string quality_text(const Field& document, double value) {
  const std::string key = document["quality"].text();
  if (key == "test_accuracy") return fmt::format("{:.2f}%", 100 * value);
  return fmt::format("{:.{}g}", value, key == "final_log_likelihood" ? 8 : 5);
}

std::size_t colour_of(std::size_t position) { return 1 + position % 6; }

Table quality_table(const Field& document, const std::vector<Trainer>& trainers) {
  Table table{"The answer, over repeated runs",
              {{quality_name(document), "median", "least", "greatest", "model's spread"}}};
  for (const Trainer& trainer : trainers) {
    const auto median = trainer.median("quality");
    if (!median) continue;
    const auto [least, greatest] = std::ranges::minmax(trainer.values("quality"));
    table.rows.push_back({trainer.name, quality_text(document, *median),
                          quality_text(document, least), quality_text(document, greatest),
                          trainer.model_spread ? brief(*trainer.model_spread) : ""});
  }
  return table;
}

std::string spread_verdict(const std::vector<Trainer>& trainers) {
  std::optional<double> trees;
  std::optional<double> seeds;
  const Trainer* widest = nullptr;
  for (const Trainer& trainer : trainers) {
    if (trainer.role == "trees") trees = trainer.model_spread;
    if (trainer.role == "seeds") seeds = trainer.model_spread;
    if (!trainer.is_yardstick() &&
        (widest == nullptr || trainer.model_spread > widest->model_spread))
      widest = &trainer;
  }
  if (!trees || !seeds || widest == nullptr) return "";
  const double spread = widest->model_spread.value_or(0);
  const std::string subject =
      spread == 0
          ? "Repeated runs gave the same model"
          : fmt::format(
                "From run to run, {} moves the model by {} of its size: {} reduction order does",
                widest->name, brief(spread), spread > *trees ? "more than" : "no more than");
  return fmt::format("{}. Random trees move it by {}, and another sampling seed by {}.", subject,
                     brief(*trees), brief(*seeds));
}

}  // namespace

Trainer::Trainer(const Field& entry) : name(entry["name"].text()), role(entry["role"].text()) {
  for (const Field& run : entry["runs"].items()) {
    run["diverged"].is_true() ? void(++diverged) : runs.push_back(run);
  }
  if (const Field spread = entry["model_spread"]) model_spread = spread.number();
}

std::vector<double> Trainer::values(const std::string& key) const {
  std::vector<double> values;
  for (const Field& run : runs) {
    if (const Field value = run[key]) values.push_back(value.number());
  }
  return values;
}

std::optional<double> Trainer::median(const std::string& key) const {
  return median_of(values(key));
}

std::optional<double> median_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values, comes_before);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

std::vector<Trainer> trainers_in(const Field& document) {
  std::vector<Trainer> trainers;
  for (const Field& entry : document["contenders"].items()) trainers.emplace_back(entry);
  if (trainers.empty()) document["contenders"].refuse("at least one");
  return trainers;
}

Report training_report(const Field& document, const std::vector<Trainer>& trainers) {
  const Field problem = document["problem"];
  Report report;
  report.title = fmt::format("{} on {}, {}", problem["name"].text(), problem["source"].text(),
                             counted(problem["epochs"].count(), "epoch"));
  report.facts.push_back({"data", problem["description"].text()});
  report.data = {{"name", "role", "run", document["quality"].text(), "seconds"}};
  for (const Trainer& trainer : trainers) {
    for (std::size_t k = 0; k < trainer.runs.size(); ++k) {
      report.data.push_back({trainer.name, trainer.role, std::to_string(k),
                             fmt::format("{}", trainer.runs[k]["quality"].number()),
                             fmt::format("{}", trainer.runs[k]["seconds"].number())});
    }
    if (trainer.diverged == 0) continue;
    report.notes.push_back(fmt::format("{} diverged in {}; lower --step.", trainer.name,
                                       counted(trainer.diverged, "run")));
  }
  if (document["interrupted"].is_true())
    report.notes.emplace_back("Ctrl-C ended the comparison early.");
  if (report.data.size() > 2) report.tables.push_back(quality_table(document, trainers));
  report.verdict.text = spread_verdict(trainers);
  if (const auto quality = trainers[0].median("quality"); quality && report.verdict.text.empty()) {
    report.verdict.text = fmt::format("{} reaches a {} of {}.", trainers[0].name,
                                      quality_name(document), quality_text(document, *quality));
    if (!std::ranges::any_of(trainers, &Trainer::is_yardstick))
      report.verdict.text += " --runs 3 shows how far that moves.";
  }
  return report;
}

Table trainer_table(std::string title, const std::vector<Trainer>& trainers,
                    const std::vector<TrainerColumn>& columns) {
  Table table{std::move(title), {{"median"}}};
  for (const TrainerColumn& column : columns) table.rows[0].push_back(column.heading);
  for (const Trainer& trainer : trainers) {
    if (trainer.is_yardstick() || trainer.runs.empty()) continue;
    Row& row = table.rows.emplace_back(Row{trainer.name});
    for (const TrainerColumn& column : columns) row.push_back(column.cell(trainer));
  }
  return table;
}

Chart::Panel progress_panel(const std::vector<Trainer>& trainers, const std::string& against,
                            const std::string& score) {
  const bool is_timed = against == "seconds";
  Chart::Panel panel{is_timed ? "Progress in time" : "Progress by pass", {against}, {score}};
  for (std::size_t i = 0; i < trainers.size(); ++i) {
    const Trainer& trainer = trainers[i];
    if (trainer.is_yardstick() || trainer.runs.empty()) continue;
    const std::vector<double> x = trainer.runs[0]["progress"][against].numbers();
    const std::vector<double> y = trainer.runs[0]["progress"]["score"].numbers();
    Curve curve{trainer.name, colour_of(i), i < 6 ? Curve::Style::line : Curve::Style::dashed};
    for (std::size_t k = 0; k < std::min(x.size(), y.size()); ++k)
      curve.points.push_back({x[k], y[k]});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

std::optional<Chart::Panel> quality_panel(const Field& document,
                                          const std::vector<Trainer>& trainers) {
  if (trainers.size() == 1) return std::nullopt;
  Chart::Panel panel{"Each run's answer; the yardsticks are black", {quality_name(document)}, {""}};
  for (std::size_t i = 0; i < trainers.size(); ++i) {
    const auto height = -static_cast<double>(i);
    panel.y.ticks.emplace_back(height, trainers[i].name);
    Curve curve{"", trainers[i].is_yardstick() ? 0 : colour_of(i), Curve::Style::points};
    for (const double quality : trainers[i].values("quality"))
      curve.points.push_back({quality, height});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

}  // namespace redscope
