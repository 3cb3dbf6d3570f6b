#include <algorithm>

#include "experiments/approx/results.hpp"
#include "plots/error_bars.hpp"

namespace redscope::approx {
namespace {

using Trial = SpeculationResult::Trial;

/// Against the run in order with the same seed; negative if speculation did better.
double loss_of(const Trial& trial) {
  return trial.quality == trial.ordinary_quality ? 0 : trial.quality / trial.ordinary_quality - 1;
}

struct TrialMeans {
  explicit TrialMeans(const std::vector<Trial>& trials) {
    std::vector<double> speedups;
    std::vector<double> losses;
    for (const Trial& trial : trials) {
      speedups.push_back(trial.speedup);
      losses.push_back(loss_of(trial));
      reexecuted += trial.reexecuted;
    }
    speedup = mean_of_ratios(speedups);
    loss = mean_of(losses);
  }

  MeanInterval speedup;
  MeanInterval loss;
  Wide reexecuted = 0;
};

const char* speed_words(const MeanInterval& speedup) {
  if (speedup.repeats < 2) return "was timed once, at";
  if (speedup.is_below(1)) return "loses time:";
  return speedup.is_above(1) ? "gains time:" : "is not shown to change the time:";
}

std::string loss_sentence(const MeanInterval& loss, double budget) {
  const std::string size = error_bars::text(loss, "%", 100);
  std::string text = loss.is_above(0)   ? "It loses " + size + " of quality"
                     : loss.repeats < 2 ? "With this one seed, the loss of quality is " + size
                                        : "No loss of quality is shown: " + size;
  if (budget == 0 || loss.repeats < 2) return text + ".";
  return fmt::format("{}, which is {} the budget of {}%.", text,
                     loss.is_above(budget)   ? "over"
                     : loss.is_below(budget) ? "within"
                                             : "neither clearly within nor over",
                     brief(100 * budget));
}

Chart::Panel seed_panel(const std::string& caption, const std::string& quantity,
                        const std::vector<double>& values, MeanInterval mean, double scale) {
  Chart::Panel panel{caption, {quantity}, {""}};
  const double row = error_bars::add_row(panel, "each seed");
  for (const double value : values)
    panel.curves.push_back({"", 6, Curve::Style::points, {{scale * value, row}}});
  for (double* end : {&mean.mean, &mean.low, &mean.high}) *end *= scale;
  error_bars::add_level(panel, mean, error_bars::add_row(panel, "mean, 95%"), 2);
  return panel;
}

Chart speculation_chart(const std::string& title, const SpeculationResult& result) {
  const TrialMeans means(result.trials);
  std::vector<double> speedups;
  std::vector<double> losses;
  for (const Trial& trial : result.trials) {
    speedups.push_back(trial.speedup);
    losses.push_back(loss_of(trial));
  }
  const double budget = result.settings.budget;
  Chart::Panel speed =
      seed_panel("Dashes mark the run in order", "speed-up", speedups, means.speedup, 1);
  Chart::Panel loss = seed_panel(
      budget > 0 ? "Dashes mark the run in order and the budget" : "Dashes mark the run in order",
      "loss of quality (%)", losses, means.loss, 100);
  error_bars::mark_rows(speed, 1);
  error_bars::mark_rows(loss, 0);
  if (budget > 0) error_bars::mark_rows(loss, 100 * budget);
  return {title, {speed, loss}, true};
}

}  // namespace

Verdict verdict_of(const SpeculationResult& result) {
  const TrialMeans means(result.trials);
  const double budget = result.settings.budget;
  // The first chunk starts from the true state.
  const Wide guesses = static_cast<Wide>(result.settings.chunks - 1) * result.trials.size();
  return {
      budget > 0 && means.loss.is_above(budget) ? Status::finding : Status::fine,
      fmt::format("Speculation {} {}, with {} of {} guesses run again. {}",
                  speed_words(means.speedup), error_bars::text(means.speedup, "x"),
                  counted(means.reexecuted), counted(guesses), loss_sentence(means.loss, budget))};
}

Report report_of(const SpeculationResult& result) {
  Report report;
  report.is_verdict_first = true;
  report.title = fmt::format(
      "Speculation on streaming k-means: {} in {}, on {}", counted(result.points, "point"),
      counted(result.settings.chunks, "chunk"), counted(result.settings.threads, "thread"));
  report.facts = {{"quality", "the mean square distance of a point from its centre, when it came"},
                  {"window", counted(result.settings.window, "input") + " to rebuild a state"}};
  Table table{"Runs", {{"seed", "speed-up", "run again", "quality", "in order", "loss"}}};
  report.data = {{"run", "speedup", "reexecuted", "quality", "ordinary_quality"}};
  for (std::size_t k = 0; k < result.trials.size(); ++k) {
    const auto [speedup, reexecuted, quality, in_order] = result.trials[k];
    table.rows.push_back({fmt::format("+{}", k), fmt::format("{:.2f}", speedup),
                          std::to_string(reexecuted), fmt::format("{:.6g}", quality),
                          fmt::format("{:.6g}", in_order),
                          fmt::format("{:.2f}%", 100 * loss_of(result.trials[k]))});
    report.data.push_back({std::to_string(k), fmt::format("{}", speedup),
                           std::to_string(reexecuted), fmt::format("{}", quality),
                           fmt::format("{}", in_order)});
  }
  if (const TrialMeans means(result.trials); result.trials.size() > 1) {
    for (const auto& [label, end] :
         {std::pair("mean", &MeanInterval::mean), std::pair("95% from", &MeanInterval::low),
          std::pair("95% to", &MeanInterval::high)}) {
      table.rows.push_back({label, fmt::format("{:.2f}", means.speedup.*end), "", "", "",
                            fmt::format("{:.2f}%", 100 * means.loss.*end)});
    }
  }
  report.tables.push_back(std::move(table));
  report.figures.emplace_back(speculation_chart(report.title, result));
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
