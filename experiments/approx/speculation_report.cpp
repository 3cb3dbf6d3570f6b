#include <fmt/core.h>

#include <algorithm>

#include "experiments/approx/results.hpp"
#include "experiments/learning/median.hpp"
#include "plots/wording.hpp"

namespace redscope::approx {

Verdict verdict_of(const SpeculationResult& result) {
  using Trial = SpeculationResult::Trial;
  std::vector<double> speedups;
  Wide reexecuted = 0;
  Wide guesses = 0;
  for (const Trial& trial : result.trials) {
    speedups.push_back(trial.speedup);
    reexecuted += trial.reexecuted;
    guesses += result.settings.chunks - 1;  // the first chunk starts from the true state
  }
  const double speedup = learning::median_of(speedups).value_or(0);
  const auto ordinary = std::ranges::minmax(result.trials, {}, &Trial::ordinary_quality);
  const auto above_best = [&](double quality) {
    return brief(100 * (quality / ordinary.min.ordinary_quality - 1));
  };
  return {Status::fine,
          fmt::format("Speculation {} ({:.2f}x), with {} of {} guesses run again. Its worst run is "
                      "{}% above the best ordinary one; ordinary runs span {}%.",
                      speedup < kRealGain ? "gains nothing" : "gains time", speedup,
                      counted(reexecuted), counted(guesses),
                      above_best(std::ranges::max(result.trials, {}, &Trial::quality).quality),
                      above_best(ordinary.max.ordinary_quality))};
}

Report report_of(const SpeculationResult& result) {
  Report report;
  report.title = fmt::format(
      "Speculation on streaming k-means: {} in {}, on {}", counted(result.points, "point"),
      counted(result.settings.chunks, "chunk"), counted(result.settings.threads, "thread"));
  report.facts = {{"quality", "the mean square distance of a point from its centre, when it came"},
                  {"window", counted(result.settings.window, "input") + " to rebuild a state"}};
  Table table{"Runs", {{"seed", "speed-up", "run again", "quality", "in order"}}};
  report.data = {{"run", "speedup", "reexecuted", "quality", "ordinary_quality"}};
  Curve speculative{"speculative", 2, Curve::Style::points};
  Curve ordinary{"in order", 0, Curve::Style::points};
  for (std::size_t k = 0; k < result.trials.size(); ++k) {
    const auto [speedup, reexecuted, quality, in_order] = result.trials[k];
    table.rows.push_back({fmt::format("+{}", k), fmt::format("{:.2f}", speedup),
                          std::to_string(reexecuted), fmt::format("{:.6g}", quality),
                          fmt::format("{:.6g}", in_order)});
    report.data.push_back({std::to_string(k), fmt::format("{}", speedup),
                           std::to_string(reexecuted), fmt::format("{}", quality),
                           fmt::format("{}", in_order)});
    speculative.points.push_back({quality, speedup});
    ordinary.points.push_back({in_order, 1});
  }
  report.tables.push_back(std::move(table));
  report.figures.emplace_back(
      Chart{report.title, {{"", {"mean square distance"}, {"speed-up"}, {ordinary, speculative}}}});
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
