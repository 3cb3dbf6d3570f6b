#include "experiments/cg/histories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "plots/wording.hpp"

namespace redscope::cg {
namespace {

// Chosen limits that keep a picture small. Beyond them, solves and iterations are thinned out.
constexpr std::size_t kMostCurves = 100;
constexpr std::size_t kMostPointsInCurve = 500;

/// The number of doubles from `origin` up to `value`. Neither is negative.
Wide ulps_from(double origin, double value) {
  return static_cast<Wide>(bits(value)) - static_cast<Wide>(bits(origin));
}

/// "native, rora (3 seeds)".
std::string names_with_seed_counts(const std::vector<std::string>& names) {
  std::vector<std::string> parts;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    const auto times = std::ranges::count(names, *name);
    parts.push_back(times == 1 ? *name : fmt::format("{} ({} seeds)", *name, times));
  }
  return joined(parts, ", ");
}

}  // namespace

std::vector<FinalResidual> final_residuals(const std::vector<History>& histories) {
  std::map<std::pair<std::size_t, std::uint64_t>, std::vector<std::string>> groups;
  for (const auto& [name, residuals] : histories) {
    groups[{residuals.size() - 1, bits(residuals.back())}].push_back(name);
  }
  std::vector<FinalResidual> finals;
  finals.reserve(groups.size());
  for (const auto& [end, names] : groups) {
    finals.push_back({std::bit_cast<double>(end.second), end.first, names});
  }
  return finals;
}

Table final_residual_table(const std::vector<FinalResidual>& finals, const History& origin) {
  Table table{"Distinct final residuals",
              {{"final residual", "iterations", "ulps from " + origin.name, "solves"}}};
  for (const auto& [value, iterations, names] : finals) {
    table.rows.push_back({fmt::format("{:.16e}", value), counted(iterations),
                          brief_signed(ulps_from(origin.residuals.back(), value)),
                          counted(names.size())});
    table.details.push_back(names_with_seed_counts(names));
  }
  return table;
}

std::vector<std::string> names_in(const std::vector<History>& histories) {
  std::vector<std::string> names;
  for (const History& history : histories) {
    if (std::ranges::count(names, history.name) == 0) names.push_back(history.name);
  }
  return names;
}

Chart history_chart(const std::string& title, const std::vector<History>& histories) {
  const std::vector<double>& first = histories[0].residuals;
  Chart::Panel all{histories.size() > 1 ? "Residuals; those that agree hide each other" : "",
                   {"iteration"},
                   {"residual", true}};
  Chart::Panel apart{"Difference from " + histories[0].name + " (a gap: the same bits)",
                     {"iteration", false},
                     {"relative difference", true}};
  const std::vector<std::string> names = names_in(histories);
  const std::size_t skip = 1 + (histories.size() - 1) / kMostCurves;
  for (std::size_t i = histories.size(); i-- > 0;) {  // the first is drawn on top
    const auto& [name, residuals] = histories[i];
    const bool is_one_of_many = std::ranges::count(histories, name, &History::name) > 1;
    if (is_one_of_many && i % skip != 0) continue;
    const std::size_t colour =
        history_colour(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
    Curve curve{name, colour, is_one_of_many ? Curve::Style::thin : Curve::Style::line};
    Curve difference = curve;
    // A difference that lasts one iteration has no line, so a single solve's gets dots.
    if (!is_one_of_many) difference.style = Curve::Style::line_and_points;
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      if (k % (1 + residuals.size() / kMostPointsInCurve) != 0 && k + 1 < residuals.size())
        continue;
      const auto iteration = static_cast<double>(k);
      curve.points.push_back({iteration, residuals[k]});
      if (k < first.size()) {
        difference.points.push_back({iteration, std::abs(residuals[k] - first[k]) / first[k]});
      }
    }
    all.curves.push_back(std::move(curve));
    if (residuals != first) apart.curves.push_back(std::move(difference));
  }
  if (apart.curves.empty()) return {title, {all}};
  apart.curves.push_back({"", 0, Curve::Style::line, {{0, 0}}});  // both panels start at 0
  return {title, {all, apart}};
}

std::vector<Row> history_data(const std::vector<History>& histories) {
  std::vector<Row> rows{{"solve", "name", "iteration", "residual"}};
  for (std::size_t i = 0; i < histories.size(); ++i) {
    for (std::size_t k = 0; k < histories[i].residuals.size(); ++k) {
      rows.push_back({std::to_string(i), histories[i].name, std::to_string(k),
                      fmt::format("{}", histories[i].residuals[k])});
    }
  }
  return rows;
}

std::string spread_words(const std::vector<FinalResidual>& finals) {
  if (finals.size() == 1) return "end with the same bits";
  const auto [least, greatest] = std::ranges::minmax(finals, {}, &FinalResidual::value);
  const std::string iterations =
      finals.front().iterations == finals.back().iterations
          ? counted(finals[0].iterations, "iteration")
          : fmt::format("{} to {} iterations", counted(finals.front().iterations),
                        counted(finals.back().iterations));
  return fmt::format(
      "end with {} distinct residuals, up to {} ulps apart (relatively, {}), after {}",
      counted(finals.size()), brief(ulps_from(least.value, greatest.value)),
      brief(1 - Wide{least.value} / greatest.value), iterations);
}

}  // namespace redscope::cg
