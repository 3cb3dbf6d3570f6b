#include <algorithm>
#include <cmath>

#include "experiments/approx/results.hpp"
#include "plots/error_bars.hpp"

namespace redscope::approx {
namespace {

/// The picture's axis ends at this loss of quality, since a solver that diverges can lose 1e95.
constexpr double kLargestDrawnError = 1;

enum class Judgement { breaks_down, over_budget, no_gain, unclear, within_budget, free };

constexpr auto words_of(Judgement) {
  return std::array{"breaks down", "over budget", "no gain", "unclear", "within budget", "free"};
}

MeanInterval speedup_of(const Technique& technique) {
  return technique.speedups.empty() ? mean_of({&technique.speedup, 1})
                                    : mean_of_ratios(technique.speedups);
}

MeanInterval error_of(const Technique& technique) {
  if (technique.errors.empty()) return mean_of({&technique.error, 1});
  MeanInterval error = mean_of(technique.errors);
  error.low = std::max(error.low, 0.0);
  return error;
}

/// With one seed, the ends of an interval are its mean.
Judgement judgement_of(const Technique& technique, const ApproxResult& result) {
  const MeanInterval speedup = speedup_of(technique);
  const MeanInterval error = error_of(technique);
  if (!std::isfinite(error.mean)) return Judgement::breaks_down;
  const bool is_always_over =
      !technique.errors.empty() && std::ranges::min(technique.errors) > result.budget;
  if (error.low > result.budget || is_always_over) return Judgement::over_budget;
  if (speedup.high < kRealGain) return Judgement::no_gain;
  if (error.high > result.budget || speedup.low <= 1 || speedup.mean < kRealGain)
    return Judgement::unclear;
  return error.high <= result.order_spread ? Judgement::free : Judgement::within_budget;
}

std::size_t seeds_of(const ApproxResult& result) {
  return result.techniques.empty() ? 1 : error_of(result.techniques[0]).repeats;
}

Table technique_table(const ApproxResult& result) {
  Table table{"Techniques", {{"technique", "speed-up", "95%", "error", "95%", ""}}};
  for (const Technique& technique : result.techniques) {
    Row row{technique.name,
            fmt::format("{:.2f}", speedup_of(technique).mean),
            replaced(error_bars::ends(speedup_of(technique)), " to ", "–"),
            brief(100 * error_of(technique).mean) + "%",
            replaced(error_bars::ends(error_of(technique), 100), " to ", "–"),
            std::string(name(judgement_of(technique, result)))};
    if (!std::isfinite(error_of(technique).mean)) std::fill(row.begin() + 1, row.end() - 1, "");
    table.rows.push_back(std::move(row));
  }
  for (Row& row : table.rows) {
    if (seeds_of(result) == 1) row = {row[0], row[1], row[3], row[5]};
  }
  return table;
}

Chart technique_chart(const std::string& title, const ApproxResult& result) {
  const std::string lines = seeds_of(result) > 1 ? "; lines are 95% intervals" : "";
  Chart::Panel speeds{"Dashes mark the plain kernel" + lines, {"speed-up", true}, {""}};
  Chart::Panel errors{"Dashes mark the budget" + lines, {"loss of quality (%)"}, {""}};
  for (const Technique& technique : result.techniques) {
    error_bars::add_row(speeds, technique.name);
    const double row = error_bars::add_row(errors, technique.name);
    const Judgement judgement = judgement_of(technique, result);
    constexpr std::array<std::size_t, 6> kColours{5, 5, 0, 3, 2, 4};
    const std::size_t colour = kColours[static_cast<std::size_t>(judgement)];
    const std::string word(name(judgement));
    MeanInterval error = error_of(technique);
    std::string tag;
    if (judgement == Judgement::breaks_down) {
      error = {kLargestDrawnError};
      tag = "no result";
    } else {
      error_bars::add_level(speeds, speedup_of(technique), row, colour, word);
      if (error.mean > kLargestDrawnError)
        tag = "off the scale: " + brief(100 * error.mean) + "%";
      else if (error.high > kLargestDrawnError)
        tag = "up to " + brief(100 * error.high) + "%";
    }
    for (double* end : {&error.mean, &error.low, &error.high})
      *end = 100 * std::min(*end, kLargestDrawnError);
    error_bars::add_level(errors, error, row, colour);
    errors.curves.back().tag = tag;
  }
  error_bars::mark_rows(speeds, 1);
  error_bars::mark_rows(errors, 100 * result.budget);
  errors.curves.push_back({"", 0, Curve::Style::line, {{0, 0}}});  // the axis starts at 0
  return {title, {speeds, errors}};
}

}  // namespace

Verdict verdict_of(const ApproxResult& result) {
  const auto count = [&](Judgement judgement) {
    return std::ranges::count(result.techniques, judgement, [&](const Technique& technique) {
      return judgement_of(technique, result);
    });
  };
  const auto useful = count(Judgement::within_budget) + count(Judgement::free);
  const std::string budget = brief(100 * result.budget);
  const Technique* best = nullptr;
  for (const Technique& technique : result.techniques) {
    if (judgement_of(technique, result) < Judgement::within_budget) continue;
    if (best == nullptr || technique.speedup > best->speedup) best = &technique;
  }
  Verdict verdict{
      result.is_interrupted ? Status::inconclusive : Status::fine,
      fmt::format("Nothing here is shown to gain time within a budget of {}%.", budget)};
  std::vector<std::string> details;
  if (best != nullptr) {
    verdict.text =
        fmt::format("Within a budget of {}%, the fastest is {}: {} as fast, with a loss of {}.",
                    budget, best->name, error_bars::text(speedup_of(*best), " times"),
                    error_bars::text(error_of(*best), "%", 100));
    details.push_back(
        fmt::format("Faster within the budget: {} of {}. Of those, free (no worse than reduction "
                    "order makes it): {}.",
                    useful, result.techniques.size(), count(Judgement::free)));
  }
  if (count(Judgement::unclear) > 0)
    details.push_back(fmt::format("The intervals leave {} unclear.", count(Judgement::unclear)));
  if (seeds_of(result) == 1)
    details.emplace_back("That is for one seed; --repeats gives intervals.");
  verdict.details = paragraph(details);
  return verdict;
}

Report report_of(const ApproxResult& result) {
  Report report;
  report.is_verdict_first = true;
  report.title =
      fmt::format("Shortcuts in {}, on {}", result.kernel, counted(result.run.ranks, "rank"));
  if (seeds_of(result) > 1) report.title += fmt::format(", over {} seeds", seeds_of(result));
  report.facts = {
      {"quality", result.measure},
      {"plain", fmt::format("{:.8g} in {} s", result.plain.quality, brief(result.plain.seconds))},
      {"yardstick",
       fmt::format("random trees move that by {}%", brief(100 * result.order_spread))}};
  report.data = {{"technique", "knobs", "speedup", "error"}};
  if (seeds_of(result) > 1) {
    for (const char* key : {"speedup_low", "speedup_high", "error_low", "error_high"})
      report.data[0].emplace_back(key);
  }
  for (const Technique& technique : result.techniques) {
    report.facts.push_back({technique.name, technique.knobs, Shown::on_page});
    const MeanInterval speedup = speedup_of(technique);
    const MeanInterval error = error_of(technique);
    Row& row = report.data.emplace_back(Row{technique.name, technique.knobs});
    for (const double value :
         {speedup.mean, error.mean, speedup.low, speedup.high, error.low, error.high})
      row.push_back(fmt::format("{}", value));
    row.resize(report.data[0].size());
  }
  report.tables.push_back(technique_table(result));
  report.figures.emplace_back(technique_chart(report.title, result));
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the run early.");
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
