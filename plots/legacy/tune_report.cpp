#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "plots/legacy/legacy.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

Curve::Point point_of(const Field& candidate) {
  return {100 * candidate["error"].number(), candidate["speedup"].number()};
}

/// As steps: the best speed-up that each error buys.
Curve frontier_of(std::vector<Curve::Point> points, double end) {
  std::ranges::sort(points, comes_before, &Curve::Point::x);
  Curve frontier{"frontier", 2, Curve::Style::line, {{0, 1}}};
  for (const Curve::Point& point : points) {
    const double best = frontier.points.back().y;
    if (point.y > best) frontier.points.insert(frontier.points.end(), {{point.x, best}, point});
  }
  frontier.points.push_back({std::max(end, frontier.points.back().x), frontier.points.back().y});
  return frontier;
}

std::string verdict_on(const Field& chosen, double budget, const char* inputs) {
  if (chosen["failure"])
    return fmt::format("The chosen knobs failed on {}: {}.", inputs, chosen["failure"].text());
  if (chosen["knobs"].text().empty()) return "Nothing gains time within the budget.";
  const auto [error, speedup, unused] = point_of(chosen);
  return fmt::format(
      "On {} the chosen knobs are {:.1f}x as fast, with up to {}% error: {} the budget.", inputs,
      speedup, brief(error), error <= budget ? "within" : "over");
}

}  // namespace

Report tune_report(const Field& document) {
  const double budget = 100 * document["budget"].number();
  Report report;
  report.title =
      fmt::format("Tuning {} for an error of {}%", document["subject"].text(), brief(budget));
  if (const Field measure = document["measure"])
    report.facts.push_back({"quality", measure.text()});
  report.data = {{"knobs", "error", "speedup", "failure"}};
  Curve tried{"candidates, on the tuning inputs", 6, Curve::Style::points};
  std::map<std::string, std::size_t> fates;
  for (const Field& candidate : document["candidates"].items()) {
    if (const Field failure = candidate["failure"]) {
      ++fates["with " + failure.text()];
      report.data.push_back({candidate["knobs"].text(), "", "", failure.text()});
      continue;
    }
    const Curve::Point point = point_of(candidate);
    ++fates[point.x <= budget ? "within budget" : "over budget"];
    if (point.x <= 4 * budget) tried.points.push_back(point);
    report.data.push_back({candidate["knobs"].text(),
                           fmt::format("{}", candidate["error"].number()),
                           fmt::format("{}", point.y), ""});
  }
  std::vector<std::string> parts;
  for (const auto& [fate, count] : fates) parts.push_back(fmt::format("{} {}", count, fate));
  report.facts.push_back({"candidates", joined(parts, "; ")});

  const Curve frontier = frontier_of(tried.points, 2 * budget);
  Chart::Panel panel{
      "Errors up to four times the budget",
      {"error (%)"},
      {"speed-up", true},
      {tried,
       frontier,
       {"budget", 0, Curve::Style::dashed, {{budget, 1}, {budget, frontier.points.back().y}}}}};
  Table table{"The best of each kind",
              {{document["retimed"] ? "timed again" : "on held-out inputs", "speed-up", "error"}}};
  const std::vector<std::pair<const char*, const char*>> kinds{
      {"classic_held_out", "classic perforation"},
      {"perforation_held_out", "refined perforation"},
      {"held_out", "all knobs"},
      {"retimed", "all knobs"}};
  for (const auto& [key, name] : kinds) {
    const Field best = document[key];
    if (!best || best["failure"]) continue;
    const Curve::Point point = point_of(best);
    table.rows.push_back({name, fmt::format("{:.2f}", point.y), brief(point.x) + "%"});
    table.details.push_back(best["knobs"].text().empty() ? "gains nothing" : best["knobs"].text());
    panel.curves.push_back({fmt::format("{}, held out", name),
                            2 + table.rows.size() - 1,
                            Curve::Style::line_and_points,
                            {point}});
  }
  if (table.rows.size() > 1) report.tables.push_back(std::move(table));
  report.figures.emplace_back(Chart{report.title, {panel}});

  if (document["same_data"].is_true())
    report.notes.emplace_back("The held-out inputs are other starts on the same file.");
  if (document["interrupted"].is_true())
    report.notes.emplace_back("Ctrl-C ended the search early.");
  if (const Field chosen = document["held_out"])
    report.verdict.text = verdict_on(chosen, budget, "held-out inputs");
  if (const Field chosen = document["retimed"]) {
    report.notes.emplace_back("Other inputs are not covered; give some with --held-out.");
    report.verdict.text = verdict_on(chosen, budget, "the tuning inputs");
  }
  return report;
}

}  // namespace redscope
