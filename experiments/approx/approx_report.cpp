#include <fmt/core.h>

#include <cmath>

#include "experiments/approx/results.hpp"
#include "plots/wording.hpp"

namespace redscope::approx {
namespace {

enum class Judgement { breaks_down, over_budget, no_gain, within_budget, free };

constexpr auto words_of(Judgement) {
  return std::array{"breaks down", "over budget", "no gain", "within budget", "free"};
}

Judgement judgement_of(const Technique& technique, const ApproxResult& result) {
  if (!std::isfinite(technique.error)) return Judgement::breaks_down;
  if (technique.error > result.budget) return Judgement::over_budget;
  if (technique.speedup < kRealGain) return Judgement::no_gain;
  return technique.error <= result.order_spread ? Judgement::free : Judgement::within_budget;
}

}  // namespace

Verdict verdict_of(const ApproxResult& result) {
  std::size_t useful = 0;
  std::size_t free = 0;
  for (const Technique& technique : result.techniques) {
    const Judgement judgement = judgement_of(technique, result);
    if (judgement >= Judgement::within_budget) ++useful;
    if (judgement == Judgement::free) ++free;
  }
  const std::string budget = brief(100 * result.budget);
  return {result.is_interrupted ? Status::inconclusive : Status::fine,
          useful == 0 ? fmt::format("Nothing here gains time within a budget of {}%.", budget)
                      : fmt::format("Faster within a budget of {}%: {}. Of those, free (no worse "
                                    "than reduction order makes it, on this input): {}.",
                                    budget, useful, free)};
}

Report report_of(const ApproxResult& result) {
  const double budget = result.budget;
  Report report;
  report.title =
      fmt::format("Shortcuts in {}, on {}", result.kernel, counted(result.run.ranks, "rank"));
  report.facts = {
      {"quality", result.measure},
      {"plain", fmt::format("{:.8g} in {} s", result.plain.quality, brief(result.plain.seconds))},
      {"yardstick",
       fmt::format("random trees move that by {}%", brief(100 * result.order_spread))}};
  report.data = {{"technique", "knobs", "speedup", "error"}};
  Table table{"Techniques", {{"technique", "speed-up", "error", ""}}};
  Chart::Panel speeds{"Speed; dashes mark the plain kernel", {"speed-up", true}, {""}};
  Chart::Panel errors{"Error; dashes mark the budget", {"loss of quality (%)"}, {""}};
  for (const Technique& technique : result.techniques) {
    const auto& [label, knobs, speedup, error] = technique;
    const bool has_result = std::isfinite(error);
    table.rows.push_back({label, has_result ? fmt::format("{:.2f}", speedup) : "",
                          has_result ? brief(100 * error) + "%" : "",
                          std::string(name(judgement_of(technique, result)))});
    report.facts.push_back({label, knobs, Shown::on_page});
    report.data.push_back({label, knobs, fmt::format("{}", speedup), fmt::format("{}", error)});
    const auto height = -static_cast<double>(speeds.y.ticks.size());
    for (const auto& [panel, x] : {std::pair(&speeds, speedup), std::pair(&errors, 100 * error)}) {
      panel->y.ticks.emplace_back(height, label);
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
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the run early.");
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
