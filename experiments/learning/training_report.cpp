#include "experiments/learning/training_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

std::string quality_name(Quality kind) {
  constexpr std::array kNames{"test accuracy", "test RMSE", "cut", "log-likelihood"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string quality_text(Quality kind, double value) {
  if (kind == Quality::test_accuracy) return fmt::format("{:.2f}%", 100 * value);
  return fmt::format("{:.{}g}", value, kind == Quality::final_log_likelihood ? 8 : 5);
}

/// The palette's colours besides black, which is the yardsticks'.
constexpr std::size_t kTrainerColours = 6;

std::size_t colour_of(std::size_t position) { return 1 + position % kTrainerColours; }

Table quality_table(Quality kind, const std::vector<Trainer>& trainers) {
  Table table{"The answer, over repeated runs",
              {{quality_name(kind), "median", "least", "greatest", "model's spread"}}};
  for (const Trainer& trainer : trainers) {
    const auto median = trainer.median(&TrainingRun::quality);
    if (!median) continue;
    const auto [least, greatest] = std::ranges::minmax(trainer.values(&TrainingRun::quality));
    table.rows.push_back({trainer.name, quality_text(kind, *median), quality_text(kind, least),
                          quality_text(kind, greatest),
                          trainer.model_spread ? brief(*trainer.model_spread) : ""});
  }
  return table;
}

std::string spread_verdict(const std::vector<Trainer>& trainers) {
  std::optional<double> trees;
  std::optional<double> seeds;
  const Trainer* widest = nullptr;
  for (const Trainer& trainer : trainers) {
    if (trainer.role == Role::trees) trees = trainer.model_spread;
    if (trainer.role == Role::seeds) seeds = trainer.model_spread;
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

Verdict verdict_of(const TrainingResult& result) {
  const std::vector<Trainer>& trainers = result.trainers;
  Verdict verdict{result.is_interrupted ? Status::inconclusive : Status::fine,
                  spread_verdict(trainers)};
  for (const Trainer& trainer : trainers) {
    if (trainer.sound_runs().size() < trainer.runs.size()) verdict.status = Status::finding;
  }
  const auto quality = trainers[0].median(&TrainingRun::quality);
  if (quality && verdict.text.empty()) {
    verdict.text =
        fmt::format("{} reaches a {} of {}.", trainers[0].name, quality_name(result.judged_by),
                    quality_text(result.judged_by, *quality));
    if (!std::ranges::any_of(trainers, &Trainer::is_yardstick))
      verdict.text += " --runs 3 shows how far that moves.";
  }
  return verdict;
}

Report training_report(const TrainingResult& result) {
  const TrainingResult::Problem& problem = result.problem;
  Report report;
  report.title = fmt::format("{} on {}, {}", problem.name, problem.source,
                             counted(problem.schedule.epochs, "epoch"));
  report.facts.push_back({"data", problem.description});
  report.data = {{"name", "role", "run", std::string(name(result.judged_by)), "seconds"}};
  for (const Trainer& trainer : result.trainers) {
    const auto sound = trainer.sound_runs();
    for (std::size_t k = 0; k < sound.size(); ++k) {
      report.data.push_back({trainer.name, std::string(name(trainer.role)), std::to_string(k),
                             fmt::format("{}", sound[k]->quality),
                             fmt::format("{}", sound[k]->seconds())});
    }
    if (sound.size() == trainer.runs.size()) continue;
    report.notes.push_back(fmt::format("{} diverged in {}; lower --step.", trainer.name,
                                       counted(trainer.runs.size() - sound.size(), "run")));
  }
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the comparison early.");
  if (report.data.size() > 2)
    report.tables.push_back(quality_table(result.judged_by, result.trainers));
  report.verdict = verdict_of(result);
  return report;
}

Table trainer_table(std::string title, const std::vector<Trainer>& trainers,
                    const std::vector<TrainerColumn>& columns) {
  Table table{std::move(title), {{"median"}}};
  for (const TrainerColumn& column : columns) table.rows[0].push_back(column.heading);
  for (const Trainer& trainer : trainers) {
    if (trainer.is_yardstick() || trainer.sound_runs().empty()) continue;
    Row& row = table.rows.emplace_back(Row{trainer.name});
    for (const TrainerColumn& column : columns) row.push_back(column.cell(trainer));
  }
  return table;
}

Chart::Panel progress_panel(const std::vector<Trainer>& trainers, Effort against,
                            const std::string& score) {
  const bool is_timed = against == Effort::seconds;
  Chart::Panel panel{is_timed ? "Progress in time" : "Progress by pass",
                     {is_timed ? "seconds" : "passes"},
                     {score}};
  for (std::size_t i = 0; i < trainers.size(); ++i) {
    const Trainer& trainer = trainers[i];
    if (trainer.is_yardstick() || trainer.sound_runs().empty()) continue;
    const TrainingRun& run = *trainer.sound_runs()[0];
    Curve curve{trainer.name, colour_of(i),
                i < kTrainerColours ? Curve::Style::line : Curve::Style::dashed};
    for (std::size_t k = 0; k < run.progress.score.size(); ++k)
      curve.points.push_back({spent(run, against)[k], run.progress.score[k]});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

std::optional<Chart::Panel> quality_panel(const TrainingResult& result) {
  const std::vector<Trainer>& trainers = result.trainers;
  if (trainers.size() == 1) return std::nullopt;
  Chart::Panel panel{
      "Each run's answer; the yardsticks are black", {quality_name(result.judged_by)}, {""}};
  for (std::size_t i = 0; i < trainers.size(); ++i) {
    const auto height = -static_cast<double>(i);
    panel.y.ticks.emplace_back(height, trainers[i].name);
    Curve curve{"", trainers[i].is_yardstick() ? 0 : colour_of(i), Curve::Style::points};
    for (const double quality : trainers[i].values(&TrainingRun::quality))
      curve.points.push_back({quality, height});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

}  // namespace redscope::learning
