#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/learning/training_report.hpp"
#include "experiments/stale/stale_result.hpp"
#include "plots/any_result.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

/// A score to race to: the one that the first run has half way through.
struct Goal {
  double score;
  bool is_higher_better;

  /// The median effort that a trainer's runs took to reach it; infinite if they did not.
  [[nodiscard]] double cost(const Trainer& trainer, Effort effort) const {
    const auto cost_of = [&](const TrainingRun& run) {
      const std::vector<double>& scores = run.progress.score;
      for (std::size_t k = 0; k < scores.size(); ++k) {
        if (is_higher_better ? scores[k] >= score : scores[k] <= score)
          return spent(run, effort)[k];
      }
      return HUGE_VAL;
    };
    return trainer.median(cost_of).value_or(HUGE_VAL);
  }
};

using Measure = std::function<double(const Trainer&)>;

/// A curve for each slack, against the stragglers' delay or else the work per clock.
Chart::Panel panel_by_slack(const StaleResult& result, std::string caption, Axis y,
                            const Measure& measure) {
  const bool is_by_wpc = result.experiment != Experiment::stragglers;
  std::map<double, std::map<double, double>> by_slack;
  Chart::Panel panel{std::move(caption),
                     {is_by_wpc ? "work per clock, in passes" : "delay in seconds", is_by_wpc},
                     std::move(y)};
  for (const Trainer& trainer : result.trainers) {
    const auto x = trainer.median(is_by_wpc ? &TrainingRun::wpc : &TrainingRun::delay);
    if (trainer.is_yardstick() || !x) continue;
    by_slack[trainer.median(&TrainingRun::slack).value_or(0)][*x] = measure(trainer);
    if (is_by_wpc) panel.x.ticks.emplace_back(*x, fmt::format("{}", *x));
  }
  for (const auto& [slack, points] : by_slack) {
    Curve curve{fmt::format("slack {}", slack), 2 + panel.curves.size()};
    for (const auto& [x, value] : points) curve.points.push_back({x, value});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

void add_speeds(const StaleResult& result, Report& report) {
  const std::vector<Trainer>& trainers = result.trainers;
  const std::string score = result.is_lda() ? "log-likelihood" : "mean loss";
  const auto passes = static_cast<double>(result.problem.schedule.epochs);
  const std::vector<double>& first_scores = trainers[0].sound_runs()[0]->progress.score;
  const Goal goal{first_scores[first_scores.size() / 2], result.is_lda()};
  const Measure pass_time = [&](const Trainer& t) {
    return 1e3 * t.median(&TrainingRun::seconds).value_or(0) / passes;
  };
  const Measure traffic = [&](const Trainer& t) {
    return t.median(&TrainingRun::bytes_sent).value_or(0) / passes / 1e6;
  };
  const Measure goal_passes = [&](const Trainer& t) { return goal.cost(t, Effort::passes); };
  const Measure goal_time = [&](const Trainer& t) { return goal.cost(t, Effort::seconds); };
  const auto text = [](const Measure& measure) {
    return [&](const Trainer& t) { return std::isinf(measure(t)) ? "never" : brief(measure(t)); };
  };
  std::vector<TrainerColumn> columns{
      {"ms a pass", text(pass_time)},
      {"MB a pass", text(traffic)},
      {"staleness",
       [](const Trainer& t) { return brief(t.median(&TrainingRun::max_staleness).value_or(0)); }}};
  if (result.experiment) {
    report.facts.push_back({"goal", fmt::format("a {} of {:.6g}, which {} has half way", score,
                                                goal.score, trainers[0].name)});
    columns.insert(columns.end(),
                   {{"passes to goal", text(goal_passes)}, {"seconds", text(goal_time)}});
  }
  report.tables.push_back(trainer_table("Speed and progress", trainers, columns));

  Chart chart{report.title, {}};
  if (result.experiment == Experiment::traffic) {
    chart.panels = {panel_by_slack(result, "Traffic", {"MB a pass", true}, traffic)};
  } else if (result.experiment == Experiment::sweep ||
             result.experiment == Experiment::stragglers) {
    chart.panels = {
        panel_by_slack(result, "Speed", {"ms a pass"}, pass_time),
        panel_by_slack(result, "Progress in a pass", {"passes to the goal"}, goal_passes),
        panel_by_slack(result, "Both together", {"seconds to the goal"}, goal_time)};
  } else {
    chart.panels = {progress_panel(trainers, Effort::passes, score),
                    progress_panel(trainers, Effort::seconds, score)};
  }
  if (auto panel = quality_panel(result)) chart.panels.push_back(std::move(*panel));
  report.figures.emplace_back(std::move(chart));
}

}  // namespace

Report report_of(const StaleResult& result) {
  const std::vector<Trainer>& trainers = result.trainers;
  const int ranks = result.run.ranks;
  Report report = training_report(result);
  report.facts.push_back(
      {"ranks", fmt::format("{}; stragglers: {}", counted(ranks), name(result.stragglers))});
  if (!trainers[0].sound_runs().empty()) add_speeds(result, report);
  for (std::size_t topic = 0; topic < result.top_words.size(); ++topic) {
    report.facts.push_back({fmt::format("topic {}", topic), joined(result.top_words[topic], " "),
                            trainers.size() > 1 ? Shown::on_page : Shown::everywhere});
  }
  if (std::ranges::any_of(trainers, &Trainer::is_yardstick)) {
    if (result.is_lda()) {
      report.notes.emplace_back(
          "LDA's updates are whole numbers, so no order of adding them rounds.");
    } else if (ranks < 3) {
      report.notes.emplace_back(
          "Trees differ only on three ranks or more, so their effect is not covered.");
    }
  }
  return report;
}

}  // namespace redscope::learning

namespace redscope {

void add_stale_kinds(std::vector<Kind>& kinds) {
  kinds.push_back(kind_of<learning::StaleResult>());
}

}  // namespace redscope
