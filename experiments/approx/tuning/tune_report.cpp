#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "experiments/approx/tuning/tune_result.hpp"
#include "plots/wording.hpp"

namespace redscope::approx {
namespace {

Curve::Point point_of(const TriedKnobs& candidate) {
  return {100 * candidate.error, candidate.speedup};
}

/// As steps: the best speed-up that each error buys.
Curve frontier_of(std::vector<Curve::Point> points, double end) {
  std::ranges::sort(points, comes_before, &Curve::Point::x);
  Curve frontier{"the best candidate up to each error", 2, Curve::Style::line, {{0, 1}}};
  for (const Curve::Point& point : points) {
    const double best = frontier.points.back().y;
    if (point.y > best) frontier.points.insert(frontier.points.end(), {{point.x, best}, point});
  }
  frontier.points.push_back(
      {std::max(end, points.empty() ? 0 : points.back().x), frontier.points.back().y});
  return frontier;
}

std::string range_of(const MeanInterval& interval) {
  return fmt::format("{:.2f} to {:.2f}", interval.low, interval.high);
}

std::string speed_of(const TriedKnobs& chosen) {
  if (!chosen.timings) return fmt::format("{:.1f}x as fast", chosen.speedup);
  if (!chosen.timings->is_above(1))
    return fmt::format("not measurably faster ({}x)", range_of(*chosen.timings));
  return fmt::format("{:.1f}x as fast ({})", chosen.speedup, range_of(*chosen.timings));
}

/// The kinds of perforation that were measured again.
std::vector<std::pair<TriedKnobs, std::string>> best_of_each_kind(const TuneResult& result) {
  std::vector<std::pair<TriedKnobs, std::string>> bests;
  for (const auto& [best, label] : {std::pair(result.classic_held_out, "classic perforation"),
                                    std::pair(result.perforation_held_out, "refined perforation"),
                                    std::pair(result.chosen(), "all knobs")}) {
    if (best && best->failure.empty()) bests.emplace_back(*best, label);
  }
  return bests;
}

Table table_of_bests(const TuneResult& result) {
  const std::vector<std::pair<TriedKnobs, std::string>> bests = best_of_each_kind(result);
  const bool has_intervals =
      std::ranges::any_of(bests, [](const auto& best) { return best.first.timings.has_value(); });
  Table table{"The best of each kind",
              {{result.retimed ? "timed again" : "on held-out inputs", "speed-up", "error"}}};
  if (has_intervals) table.rows[0].insert(table.rows[0].begin() + 2, "95% interval");
  for (std::size_t i = 0; i < bests.size(); ++i) {
    const auto& [best, label] = bests[i];
    Row row{label, fmt::format("{:.2f}", best.speedup), brief(100 * best.error) + "%"};
    if (has_intervals) row.insert(row.begin() + 2, best.timings ? range_of(*best.timings) : "");
    std::string detail = best.knobs.empty() ? "gains nothing" : best.knobs;
    if (!result.loops.empty() && !best.knobs.empty() && i + 1 == bests.size()) detail = "as above";
    if (best.quality && best.plain_quality)
      detail += fmt::format("; quality {:.7g}, and {:.7g} without knobs", *best.quality,
                            *best.plain_quality);
    // Equal knobs that were timed twice have two speed-ups.
    if (i > 0 && !best.knobs.empty() && best.knobs == bests[i - 1].first.knobs)
      detail = best.speedup == bests[i - 1].first.speedup
                   ? "the same knobs"
                   : "the same knobs: the difference is timing noise";
    table.rows.push_back(std::move(row));
    table.details.push_back(std::move(detail));
  }
  return table;
}

Chart chart_of(const TuneResult& result, const std::string& title) {
  const double budget = 100 * result.budget;
  Curve tried{"a candidate, on the tuning inputs", 6, Curve::Style::points};
  for (const TriedKnobs& candidate : result.candidates) {
    if (candidate.failure.empty() && candidate.error <= 4 * result.budget)
      tried.points.push_back(point_of(candidate));
  }
  const Curve frontier = frontier_of(tried.points, 2 * budget);
  Chart::Panel panel{
      "Errors up to four times the budget",
      {"error (%)"},
      {"speed-up", true},
      {tried,
       frontier,
       {"budget", 0, Curve::Style::dashed, {{budget, 1}, {budget, frontier.points.back().y}}}}};
  std::size_t colour = 2;
  for (const auto& [best, label] : best_of_each_kind(result)) {
    const std::string name = label + (result.retimed ? ", timed again" : ", held out");
    const Curve::Point point = point_of(best);
    panel.curves.push_back({name, ++colour, Curve::Style::line_and_points, {point}});
    if (best.timings) {
      panel.curves.push_back({name,
                              colour,
                              Curve::Style::line,
                              {{point.x, best.timings->low}, {point.x, best.timings->high}}});
    }
  }
  return {title, {panel}};
}

void add_notes(Report& report, const TuneResult& result) {
  if (!result.idle_knobs.empty()) {
    report.notes.push_back(
        "These knobs changed neither the quality nor the time, and may be misspelt: " +
        joined(result.idle_knobs, ", ") + ".");
  }
  if (!result.timings_left_out.empty())
    report.notes.push_back("Left out as timings: " + joined(result.timings_left_out, "; ") + ".");
  if (std::ranges::any_of(result.loops, [](const ProfiledLoop& loop) {
        return loop.carries.find('?') != std::string::npos;
      }))
    report.notes.emplace_back("A dependence with a ? is neither shown nor ruled out.");
  if (const auto untried =
          std::ranges::count(result.loops, kNotAmongHottest, &ProfiledLoop::obstacle))
    report.notes.push_back("Not tried, for having less of the time: " + counted(untried, "loop") +
                           ".");
  if (result.has_same_data)
    report.notes.emplace_back("The held-out inputs are other starts on the same file.");
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the search early.");
  if (result.retimed)
    report.notes.emplace_back("Other inputs are not covered; give some with --held-out.");
}

}  // namespace

Verdict verdict_of(const TuneResult& result) {
  const std::optional<TriedKnobs>& chosen = result.chosen();
  if (!chosen) return {Status::inconclusive, "The search ended before any knobs were chosen."};
  const bool is_within = chosen->failure.empty() && chosen->error <= result.budget;
  // Only inputs that the search has not seen are evidence.
  const Status status = !result.held_out ? Status::inconclusive
                        : is_within      ? Status::fine
                                         : Status::finding;
  const char* const inputs = result.held_out ? "held-out inputs" : "the tuning inputs";
  if (!chosen->failure.empty())
    return {status, fmt::format("The chosen knobs failed on {}: {}.", inputs, chosen->failure)};
  if (result.candidates.empty()) return {Status::inconclusive, "No hot loop can be perforated."};
  if (chosen->knobs.empty())
    return {status, "Nothing that was tried gains time within the budget."};
  const bool is_worth_baking =
      !result.loops.empty() && is_within && chosen->timings && chosen->timings->is_above(1);
  return {status,
          fmt::format("On {} the chosen knobs are {}, with up to {}% error: {} the budget.", inputs,
                      speed_of(*chosen), brief(100 * chosen->error), is_within ? "within" : "over"),
          is_worth_baking
              ? "redscope compile --perforate --knobs " + shell_quoted(chosen->knobs) + " -- ..."
              : ""};
}

Report report_of(const TuneResult& result) {
  Report report;
  report.is_verdict_first = true;
  report.title =
      fmt::format("Tuning {} for an error of {}%", result.subject, brief(100 * result.budget));
  if (!result.measure.empty()) report.facts.push_back({"quality", result.measure});
  report.data = {{"knobs", "error", "speedup", "failure"}};
  std::map<std::string, std::size_t> endings;
  for (const TriedKnobs& candidate : result.candidates) {
    if (!candidate.failure.empty()) {
      ++endings["with " + candidate.failure];
      report.data.push_back({candidate.knobs, "", "", candidate.failure});
      continue;
    }
    ++endings[candidate.error <= result.budget ? "within budget" : "over budget"];
    report.data.push_back({candidate.knobs, fmt::format("{}", candidate.error),
                           fmt::format("{}", candidate.speedup), ""});
  }
  std::vector<std::string> parts;
  for (const auto& [ending, count] : endings) parts.push_back(fmt::format("{} {}", count, ending));
  report.facts.push_back({"candidates", parts.empty() ? "none" : joined(parts, "; ")});
  if (result.timing_noise) {
    report.facts.push_back(
        {"timing noise", fmt::format("{:.1f}%, the standard deviation of a plain run",
                                     100 * *result.timing_noise)});
  }
  if (!result.loops.empty()) report.tables.push_back(loop_table(result));
  if (Table table = table_of_bests(result); table.rows.size() > 1)
    report.tables.push_back(std::move(table));
  report.figures.emplace_back(chart_of(result, report.title));
  add_notes(report, result);
  report.verdict = verdict_of(result);
  if (!report.verdict.advice.empty()) report.advice_heading = "To build the choice in:";
  return report;
}

}  // namespace redscope::approx
