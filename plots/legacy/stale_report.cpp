#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "plots/legacy/training.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

/// The score that the first run has half way through, and when others get there.
class Goal {
 public:
  Goal(const Field& first_run, bool rises) : sign_(rises ? 1 : -1) {
    const std::vector<double> scores = first_run["progress"]["score"].numbers();
    if (scores.empty()) first_run["progress"]["score"].refuse("at least one number");
    score = scores[scores.size() / 2];
  }

  /// The median of the "seconds" or "passes" that it took; infinite if it was not reached.
  [[nodiscard]] double cost(const Trainer& trainer, const char* unit) const {
    std::vector<double> costs;
    for (const Field& run : trainer.runs) {
      const std::vector<double> scores = run["progress"]["score"].numbers();
      const std::vector<double> spent = run["progress"][unit].numbers();
      const auto at = static_cast<std::size_t>(
          std::ranges::find_if(scores, [&](double s) { return sign_ * s >= sign_ * score; }) -
          scores.begin());
      costs.push_back(at < std::min(scores.size(), spent.size()) ? spent[at] : HUGE_VAL);
    }
    return median_of(costs).value_or(HUGE_VAL);
  }

  double score;

 private:
  double sign_;
};

using Measure = std::function<double(const Trainer&)>;

/// A curve for each slack, against "wpc" or "delay".
Chart::Panel panel_by_slack(const std::vector<Trainer>& trainers, const std::string& against,
                            std::string caption, Axis y, const Measure& measure) {
  std::map<double, std::map<double, double>> by_slack;
  Chart::Panel panel{
      std::move(caption),
      {against == "wpc" ? "work per clock, in passes" : "delay in seconds", against == "wpc"},
      std::move(y)};
  for (const Trainer& trainer : trainers) {
    const auto x = trainer.median(against);
    if (trainer.is_yardstick() || !x) continue;
    by_slack[trainer.median("slack").value_or(0)][*x] = measure(trainer);
    if (against == "wpc") panel.x.ticks.emplace_back(*x, fmt::format("{}", *x));
  }
  for (const auto& [slack, points] : by_slack) {
    Curve curve{fmt::format("slack {}", slack), 2 + panel.curves.size()};
    for (const auto& [x, value] : points) curve.points.push_back({x, value});
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

void add_speeds(const Field& document, const std::vector<Trainer>& trainers, Report& report) {
  const bool is_lda = static_cast<bool>(document["log_likelihood"]);
  const std::string score = is_lda ? "log-likelihood" : "mean loss";
  const double passes = document["problem"]["epochs"].number();
  const Goal goal(trainers[0].runs[0], is_lda);
  const Measure pass_time = [&](const Trainer& t) {
    return 1e3 * t.median("seconds").value_or(0) / passes;
  };
  const Measure traffic = [&](const Trainer& t) {
    return t.median("bytes_sent").value_or(0) / passes / 1e6;
  };
  const Measure goal_passes = [&](const Trainer& t) { return goal.cost(t, "passes"); };
  const Measure goal_time = [&](const Trainer& t) { return goal.cost(t, "seconds"); };
  const auto text = [](const Measure& measure) {
    return [&](const Trainer& t) { return std::isinf(measure(t)) ? "never" : brief(measure(t)); };
  };
  std::vector<TrainerColumn> columns{
      {"ms a pass", text(pass_time)},
      {"MB a pass", text(traffic)},
      {"staleness", [](const Trainer& t) { return brief(t.median("max_staleness").value_or(0)); }}};
  const std::string experiment = document["experiment"] ? document["experiment"].text() : "";
  if (!experiment.empty()) {
    report.facts.push_back({"goal", fmt::format("a {} of {:.6g}, which {} has half way", score,
                                                goal.score, trainers[0].name)});
    columns.insert(columns.end(),
                   {{"passes to goal", text(goal_passes)}, {"seconds", text(goal_time)}});
  }
  report.tables.push_back(trainer_table("Speed and progress", trainers, columns));

  Chart chart{report.title, {}};
  const std::string against = experiment == "stragglers" ? "delay" : "wpc";
  if (experiment == "traffic") {
    chart.panels = {panel_by_slack(trainers, against, "Traffic", {"MB a pass", true}, traffic)};
  } else if (experiment == "sweep" || experiment == "stragglers") {
    chart.panels = {
        panel_by_slack(trainers, against, "Speed", {"ms a pass"}, pass_time),
        panel_by_slack(trainers, against, "Progress in a pass", {"passes to the goal"},
                       goal_passes),
        panel_by_slack(trainers, against, "Both together", {"seconds to the goal"}, goal_time)};
  } else {
    chart.panels = {progress_panel(trainers, "passes", score),
                    progress_panel(trainers, "seconds", score)};
  }
  if (auto panel = quality_panel(document, trainers)) chart.panels.push_back(std::move(*panel));
  report.figures.emplace_back(std::move(chart));
}

}  // namespace

Report stale_report(const Field& document) {
  const std::vector<Trainer> trainers = trainers_in(document);
  const Wide ranks = document["run"]["ranks"].count();
  Report report = training_report(document, trainers);
  report.facts.push_back(
      {"ranks", fmt::format("{}; stragglers: {}", counted(ranks), document["stragglers"].text())});
  if (!trainers[0].runs.empty()) add_speeds(document, trainers, report);
  if (const Field topics = document["top_words"]) {
    for (const Field& topic : topics.items()) {
      report.facts.push_back({"topic " + topic.key(), joined(topic.texts(), " "),
                              trainers.size() > 1 ? Shown::on_page : Shown::everywhere});
    }
  }
  if (std::ranges::any_of(trainers, &Trainer::is_yardstick)) {
    if (document["log_likelihood"]) {
      report.notes.emplace_back(
          "LDA's updates are whole numbers, so no order of adding them rounds.");
    } else if (ranks < 3) {
      report.notes.emplace_back(
          "Trees differ only on three ranks or more, so their effect is not covered.");
    }
  }
  return report;
}

}  // namespace redscope
