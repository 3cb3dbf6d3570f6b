#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "plots/legacy/cg.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kBitsInBar = 4;

/// Wilson's 95% interval, in percent.
std::pair<double, double> interval(double hits, double trials) {
  constexpr double kZ = 1.959964;
  const double middle = (hits + kZ * kZ / 2) / (trials + kZ * kZ);
  const double half = kZ * std::sqrt(hits * (trials - hits) / std::max(trials, 1.0) + kZ * kZ / 4) /
                      (trials + kZ * kZ);
  return {100 * std::max(middle - half, 0.0), 100 * std::min(middle + half, 1.0)};
}

struct Guard {
  Field field;

  [[nodiscard]] double count(const char* effect) const {
    return field["effects"][effect]["count"].number();
  }
  [[nodiscard]] double flips() const {
    double total = 0;
    for (const Field& effect : field["effects"].members()) total += effect["count"].number();
    return total;
  }
  [[nodiscard]] double right() const { return flips() - count("silent") - count("crash"); }
};

/// For each group of bits, the share of the flips with one effect, and its interval.
Chart::Panel bit_panel(const Guard& guard) {
  const std::vector<Field> effects = guard.field["effects"].members();
  std::vector<std::vector<double>> counts;
  std::vector<double> totals(64 / kBitsInBar);
  for (const Field& effect : effects) {
    const std::vector<double> by_bit = effect["by_bit"].numbers();
    if (by_bit.size() != 64) effect["by_bit"].refuse("64 counts");
    auto& grouped = counts.emplace_back(totals.size());
    for (std::size_t bit = 0; bit < 64; ++bit) {
      grouped[bit / kBitsInBar] += by_bit[bit];
      totals[bit / kBitsInBar] += by_bit[bit];
    }
  }
  Chart::Panel panel{
      fmt::format("Protection: {}; bands are 95% intervals", guard.field["name"].text()),
      {"bit (52 to 62: exponent; 63: sign), in fours"},
      {"% of flips"}};
  constexpr std::array<std::size_t, 6> kColours{6, 2, 4, 3, 5, 0};
  for (std::size_t e = 0; e < std::min(effects.size(), kColours.size()); ++e) {
    if (effects[e]["count"].number() == 0) continue;
    Curve line{effects[e].key(), kColours[e]};
    Curve band{"", kColours[e], Curve::Style::band};
    for (std::size_t bar = 0; bar < totals.size(); ++bar) {
      const double x = static_cast<double>(bar * kBitsInBar) + 1.5;
      const auto [low, high] = interval(counts[e][bar], totals[bar]);
      line.points.push_back({x, 100 * counts[e][bar] / totals[bar]});
      band.points.push_back({x, low, high});
    }
    panel.curves.insert(panel.curves.end(), {band, line});
  }
  return panel;
}

Table target_table(const Guard& guard) {
  Table table{"Without protection, by what was struck", {{"struck"}}, Shown::on_page};
  for (const Field& effect : guard.field["effects"].members()) {
    table.rows[0].push_back(effect.key());
    for (const Field& target : guard.field["effects"]["masked"]["by_target"].members()) {
      auto row =
          std::ranges::find(table.rows, target.key(), [](const Row& cells) { return cells[0]; });
      if (row == table.rows.end()) row = table.rows.insert(row, Row{target.key()});
      row->push_back(effect["by_target"][target.key()].count_digits());
    }
  }
  return table;
}

}  // namespace

Report flips_report(const Field& document) {
  std::vector<Guard> guards;
  for (const Field& field : document["protections"].items()) guards.push_back({field});
  if (guards.empty()) document["protections"].refuse("at least one");
  const Guard& none = guards[0];
  Report report;
  report.title = fmt::format("{} in {}", counted(none.flips(), "bit flip"),
                             cg_problem_text(document["problem"]));
  report.facts = {{"clean", fmt::format("{} to a tolerance of {:g}; random trees move x by {}",
                                        counted(document["iterations"].count(), "iteration"),
                                        document["problem"]["tolerance"].number(),
                                        brief(document["noise"].number()))}};
  Table effects{"Effects",
                {{"protection", "masked", "noise", "tolerated", "detected", "silent", "crash"}}};
  Table worth{"The chance of a right answer against its cost",
              {{"protection", "right", "95% interval", "time", "false alarms"}}};
  Chart::Panel costs{"Right answers against time; lines are 95% intervals",
                     {"time, over the unprotected run's"},
                     {"% right"}};
  const Guard* best = nullptr;
  for (const Guard& guard : guards) {
    const std::string name = guard.field["name"].text();
    Row& row = effects.rows.emplace_back(Row{name});
    for (const std::string& effect : std::span(effects.rows[0]).subspan(1))
      row.push_back(fmt::format("{:.0f}", guard.count(effect.c_str())));
    const auto [low, high] = interval(guard.right(), guard.flips());
    const double cost = guard.field["cost"].number();
    const double right = 100 * guard.right() / guard.flips();
    worth.rows.push_back({name, fmt::format("{:.2f}%", right),
                          fmt::format("{:.2f} to {:.2f}", low, high), fmt::format("{:.2f}x", cost),
                          guard.field["false_alarms"].count_digits() + " of " +
                              guard.field["clean_runs"].count_digits()});
    costs.curves.push_back({"", 0, Curve::Style::line, {{cost, low}, {cost, high}}});
    costs.curves.push_back({"", 0, Curve::Style::points, {{cost, right}}, name});
    const bool is_enough = guard.count("silent") <= none.count("silent") / 100 &&
                           guard.field["false_alarms"].count() == 0;
    if (is_enough && (best == nullptr || cost < best->field["cost"].number())) best = &guard;
  }
  report.data = effects.rows;
  report.tables = {effects, worth, target_table(none)};
  Chart chart{report.title, {bit_panel(none)}};
  if (best != nullptr && best != &none) chart.panels.push_back(bit_panel(*best));
  if (guards.size() > 1) chart.panels.push_back(std::move(costs));
  report.figures.emplace_back(std::move(chart));
  report.notes.emplace_back(
      "Not covered: flips in the operator's data, in checkpoints, in the checks and in the "
      "program's control.");
  if (document["interrupted"].is_true())
    report.notes.emplace_back("Ctrl-C ended the campaign early.");
  report.verdict.text =
      fmt::format("Without protection, {:.0f} of {:.0f} flips corrupt the answer silently.",
                  none.count("silent"), none.flips());
  if (best != nullptr && best != &none) {
    report.verdict.text += fmt::format(
        " The cheapest protection that removes 99% of those is {}: it leaves {:.0f}, for {:.0f}% "
        "more time.",
        best->field["name"].text(), best->count("silent"),
        100 * (best->field["cost"].number() - 1));
  } else if (best == nullptr && guards.size() > 1) {
    report.verdict.text += " No protection tried removes 99% of those without a false alarm.";
  }
  return report;
}

}  // namespace redscope
