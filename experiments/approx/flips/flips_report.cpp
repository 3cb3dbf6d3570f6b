#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/approx/flips/flips_result.hpp"
#include "plots/wording.hpp"

namespace redscope::approx {
namespace {

using Protected = FlipsResult::Protected;

constexpr std::size_t kBitsInBar = 4;  // pooled, which narrows the intervals

/// Wilson's 95% interval, in percent.
std::pair<double, double> interval(double hits, double trials) {
  constexpr double kZ = 1.959964;  // the normal distribution's 97.5% point
  const double middle = (hits + kZ * kZ / 2) / (trials + kZ * kZ);
  const double half = kZ * std::sqrt(hits * (trials - hits) / std::max(trials, 1.0) + kZ * kZ / 4) /
                      (trials + kZ * kZ);
  return {100 * std::max(middle - half, 0.0), 100 * std::min(middle + half, 1.0)};
}

double flips_with(Effect effect, const Protected& protection) {
  return static_cast<double>(protection.counts.effects[static_cast<std::size_t>(effect)].count);
}

double all_flips(const Protected& protection) {
  double total = 0;
  for (const Effect effect : kEffects) total += flips_with(effect, protection);
  return total;
}

/// The cheapest that removes 99% of the silent errors without a false alarm; null if none does.
const Protected* best_protection(const FlipsResult& result) {
  const double allowed = flips_with(Effect::silent, result.protections[0]) / 100;
  const Protected* best = nullptr;
  for (const Protected& other : result.protections) {
    if (flips_with(Effect::silent, other) > allowed || other.counts.false_alarms > 0) continue;
    if (best == nullptr || other.cost < best->cost) best = &other;
  }
  return best;
}

/// For each group of bits, the share of the flips with one effect, and its interval.
Chart::Panel bit_panel(const Protected& protection) {
  const auto& effects = protection.counts.effects;
  using Bars = std::array<double, kBitsOfDouble / kBitsInBar>;
  std::array<Bars, kEffects.size()> counts{};
  Bars totals{};
  for (std::size_t e = 0; e < effects.size(); ++e) {
    for (std::size_t bit = 0; bit < kBitsOfDouble; ++bit) {
      counts[e][bit / kBitsInBar] += static_cast<double>(effects[e].by_bit[bit]);
      totals[bit / kBitsInBar] += static_cast<double>(effects[e].by_bit[bit]);
    }
  }
  Chart::Panel panel{fmt::format("Protection: {}; bands are 95% intervals", protection.name),
                     {"bit (52 to 62: exponent; 63: sign), in fours"},
                     {"% of flips"}};
  constexpr std::array<std::size_t, kEffects.size()> kColours{6, 2, 4, 3, 5, 0};
  for (std::size_t e = 0; e < effects.size(); ++e) {
    if (effects[e].count == 0) continue;
    Curve line{std::string(name(kEffects[e])), kColours[e]};
    Curve band{"", kColours[e], Curve::Style::band};
    for (std::size_t bar = 0; bar < totals.size(); ++bar) {
      const double x = static_cast<double>(bar * kBitsInBar) + (kBitsInBar - 1) / 2.0;
      const auto [low, high] = interval(counts[e][bar], totals[bar]);
      line.points.push_back({x, 100 * counts[e][bar] / totals[bar]});
      band.points.push_back({x, low, high});
    }
    panel.curves.insert(panel.curves.end(), {band, line});
  }
  return panel;
}

Row effects_header(const char* corner) {
  Row header{corner};
  for (const Effect effect : kEffects) header.emplace_back(name(effect));
  return header;
}

Table target_table(const Protected& none) {
  Table table{"Without protection, by what was struck", {effects_header("struck")}, Shown::on_page};
  for (std::size_t t = 0; t < kTargets.size(); ++t) {
    Row& row = table.rows.emplace_back(Row{std::string(name(kTargets[t]))});
    for (const EffectCounts& effect : none.counts.effects)
      row.push_back(std::to_string(effect.by_target[t]));
  }
  return table;
}

}  // namespace

Verdict verdict_of(const FlipsResult& result) {
  const Protected& none = result.protections[0];
  const Protected* const best = best_protection(result);
  Verdict verdict{
      result.is_interrupted ? Status::inconclusive : Status::fine,
      fmt::format("Without protection, {:.0f} of {:.0f} flips corrupt the answer silently.",
                  flips_with(Effect::silent, none), all_flips(none))};
  if (best != nullptr && best != &none) {
    verdict.text += fmt::format(
        " The cheapest protection that removes 99% of those is {}: it leaves {:.0f}, for {:.0f}% "
        "more time.",
        best->name, flips_with(Effect::silent, *best), 100 * (best->cost - 1));
  } else if (best == nullptr && result.protections.size() > 1) {
    verdict.text += " No protection tried removes 99% of those without a false alarm.";
  }
  return verdict;
}

Report report_of(const FlipsResult& result) {
  const Protected& none = result.protections[0];
  Report report;
  report.title =
      fmt::format("{} in {}", counted(all_flips(none), "bit flip"), problem_text(result.problem));
  report.facts = {{"clean", fmt::format("{} to a tolerance of {:g}; random trees move x by {}",
                                        counted(result.iterations, "iteration"),
                                        result.problem.tolerance, brief(result.noise))}};
  Table effects{"Effects", {effects_header("protection")}};
  Table worth{"The chance of a right answer against its cost",
              {{"protection", "right", "95% interval", "time", "false alarms"}}};
  Chart::Panel costs{"Right answers against time; lines are 95% intervals",
                     {"time, over the unprotected run's"},
                     {"% right"}};
  for (const Protected& protection : result.protections) {
    const auto& [label, cost, counts] = protection;
    Row& row = effects.rows.emplace_back(Row{label});
    for (const EffectCounts& effect : counts.effects) row.push_back(std::to_string(effect.count));
    const double flips = all_flips(protection);
    const double right =
        flips - flips_with(Effect::silent, protection) - flips_with(Effect::crash, protection);
    const auto [low, high] = interval(right, flips);
    worth.rows.push_back({label, fmt::format("{:.2f}%", 100 * right / flips),
                          fmt::format("{:.2f} to {:.2f}", low, high), fmt::format("{:.2f}x", cost),
                          fmt::format("{} of {}", counts.false_alarms, counts.clean_runs)});
    costs.curves.push_back({"", 0, Curve::Style::line, {{cost, low}, {cost, high}}});
    costs.curves.push_back({"", 0, Curve::Style::points, {{cost, 100 * right / flips}}, label});
  }
  report.data = effects.rows;
  report.tables = {effects, worth, target_table(none)};
  Chart chart{report.title, {bit_panel(none)}};
  if (const Protected* best = best_protection(result); best != nullptr && best != &none)
    chart.panels.push_back(bit_panel(*best));
  if (result.protections.size() > 1) chart.panels.push_back(std::move(costs));
  report.figures.emplace_back(std::move(chart));
  report.notes.emplace_back(
      "Not covered: flips in the operator's data, in checkpoints, in the checks and in the "
      "program's control.");
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the campaign early.");
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
