#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/legacy/training.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

/// Less than this is within the noise of a timing.
constexpr double kRealGain = 1.1;

std::string judgement(double speedup, double error, double noise, double budget) {
  if (!std::isfinite(error)) return "breaks down";
  if (error > budget) return "over budget";
  if (speedup < kRealGain) return "no gain";
  return error <= noise ? "free" : "within budget";
}

}  // namespace

Report approx_report(const Field& document) {
  const double budget = document["budget"].number();
  const double noise = document["order_spread"].number();
  const Wide ranks = document["run"]["ranks"].count();
  Report report;
  report.title =
      fmt::format("Shortcuts in {}, on {}", document["kernel"].text(), counted(ranks, "rank"));
  report.facts = {{"quality", document["measure"].text()},
                  {"plain", fmt::format("{:.8g} in {} s", document["plain"]["quality"].number(),
                                        brief(document["plain"]["seconds"].number()))},
                  {"yardstick", fmt::format("random trees move that by {}%", brief(100 * noise))}};
  report.data = {{"technique", "knobs", "speedup", "error"}};
  Table table{"Techniques", {{"technique", "speed-up", "error", ""}}};
  Chart::Panel speeds{"Speed; dashes mark the plain kernel", {"speed-up", true}, {""}};
  Chart::Panel errors{"Error; dashes mark the budget", {"loss of quality (%)"}, {""}};
  std::size_t useful = 0;
  std::size_t free = 0;
  for (const Field& technique : document["techniques"].items()) {
    const std::string name = technique["name"].text();
    const double speedup = technique["speedup"].number();
    const double error = technique["error"].number();
    const bool has_result = std::isfinite(error);
    const std::string verdict = judgement(speedup, error, noise, budget);
    table.rows.push_back({name, has_result ? fmt::format("{:.2f}", speedup) : "",
                          has_result ? brief(100 * error) + "%" : "", verdict});
    report.facts.push_back({name, technique["knobs"].text(), Shown::on_page});
    report.data.push_back(
        {name, technique["knobs"].text(), fmt::format("{}", speedup), fmt::format("{}", error)});
    free += verdict == "free" ? 1U : 0U;
    useful += verdict == "free" || verdict == "within budget" ? 1U : 0U;
    const auto height = -static_cast<double>(speeds.y.ticks.size());
    for (const auto& [panel, x] : {std::pair(&speeds, speedup), std::pair(&errors, 100 * error)}) {
      panel->y.ticks.emplace_back(height, name);
      if (has_result)
        panel->curves.push_back(
            {"", error > budget ? 5U : 2U, Curve::Style::points, {{x, height}}});
    }
  }
  const double bottom = 0.5 - static_cast<double>(speeds.y.ticks.size());
  speeds.curves.push_back({"", 0, Curve::Style::dashed, {{1, 0.5}, {1, bottom}}});
  errors.curves.push_back(
      {"", 0, Curve::Style::dashed, {{100 * budget, 0.5}, {100 * budget, bottom}}});
  report.figures.emplace_back(Chart{report.title, {speeds, errors}});
  report.tables.push_back(std::move(table));
  if (document["interrupted"].is_true()) report.notes.emplace_back("Ctrl-C ended the run early.");
  report.verdict.text =
      useful == 0
          ? fmt::format("Nothing here gains time within a budget of {}%.", brief(100 * budget))
          : fmt::format(
                "Faster within a budget of {}%: {}. Of those, free (no worse "
                "than reduction order makes it, on this input): {}.",
                brief(100 * budget), useful, free);
  return report;
}

Report speculation_report(const Field& document) {
  Report report;
  report.title = fmt::format("Speculation on streaming k-means: {} in {}, on {}",
                             counted(document["points"].count(), "point"),
                             counted(document["chunks"].count(), "chunk"),
                             counted(document["threads"].count(), "thread"));
  report.facts = {{"quality", "the mean square distance of a point from its centre, when it came"},
                  {"window", counted(document["window"].count(), "input") + " to rebuild a state"}};
  Table table{"Runs", {{"seed", "speed-up", "run again", "quality", "in order"}}};
  report.data = {{"run", "speedup", "reexecuted", "quality", "ordinary_quality"}};
  Curve speculative{"speculative", 2, Curve::Style::points};
  Curve ordinary{"in order", 0, Curve::Style::points};
  std::vector<double> speedups;
  Wide reexecuted = 0;
  for (const Field& run : document["runs"].items()) {
    const double quality = run["quality"].number();
    const double in_order = run["ordinary_quality"].number();
    speedups.push_back(run["speedup"].number());
    reexecuted += run["reexecuted"].count();
    table.rows.push_back({"+" + run.key(), fmt::format("{:.2f}", speedups.back()),
                          run["reexecuted"].count_digits(), fmt::format("{:.6g}", quality),
                          fmt::format("{:.6g}", in_order)});
    report.data.push_back({run.key(), fmt::format("{}", speedups.back()),
                           run["reexecuted"].count_digits(), fmt::format("{}", quality),
                           fmt::format("{}", in_order)});
    speculative.points.push_back({quality, speedups.back()});
    ordinary.points.push_back({in_order, 1});
  }
  if (speedups.empty()) document["runs"].refuse("at least one");
  const double speedup = median_of(speedups).value_or(0);
  const auto [least, greatest] = std::ranges::minmax(ordinary.points, {}, &Curve::Point::x);
  const double worst = std::ranges::max(speculative.points, {}, &Curve::Point::x).x;
  report.tables.push_back(std::move(table));
  report.figures.emplace_back(
      Chart{report.title, {{"", {"mean square distance"}, {"speed-up"}, {ordinary, speculative}}}});
  report.verdict.text = fmt::format(
      "Speculation {} ({:.2f}x), with {} of {} guesses run again. Its worst run is {}% above the "
      "best ordinary one; "
      "ordinary runs span {}%.",
      speedup < kRealGain ? "gains nothing" : "gains time", speedup, counted(reexecuted),
      counted(speedups.size() * (document["chunks"].count() - 1)),
      brief(100 * (worst / least.x - 1)), brief(100 * (greatest.x / least.x - 1)));
  return report;
}

}  // namespace redscope
