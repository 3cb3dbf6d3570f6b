#include <fmt/core.h>

#include "plots/legacy/cg.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

/// One history for each distinct one, named after the first algorithm that has it.
std::vector<History> distinct(const std::vector<History>& histories) {
  std::vector<History> found;
  for (const History& history : histories) {
    if (std::ranges::count(found, history.residuals, &History::residuals) > 0) continue;
    const auto others = std::ranges::count(histories, history.residuals, &History::residuals) - 1;
    found.push_back(history);
    if (others > 0) found.back().name += fmt::format(" and {} more", others);
  }
  return found;
}

}  // namespace

Report cluster_report(const Field& document) {
  Report report;
  report.title = fmt::format("{}, on {} ({})", cg_problem_text(document["problem"]),
                             counted(document["simulated_ranks"].count(), "simulated rank"),
                             document["platform"].text());
  std::vector<History> right;
  std::size_t wrong = 0;
  const std::vector<Field> algorithms = document["algorithms"].items();
  for (const Field& algorithm : algorithms) {
    const std::string name = algorithm["name"].text();
    const std::string outcome = algorithm["outcome"].text();
    if (outcome == "right") {
      right.push_back({name, algorithm["residuals"].numbers()});
      if (right.back().residuals.empty()) algorithm["residuals"].refuse("at least one number");
    } else {
      wrong += outcome == "wrong" ? 1 : 0;
      report.facts.push_back({outcome, name + ": " + algorithm["cause"].text()});
    }
  }
  if (document["interrupted"].is_true()) {
    report.notes.emplace_back("Ctrl-C ended the run early; the other algorithms are not covered.");
  }
  report.data = history_data(right);
  report.verdict.text =
      fmt::format("Of {}, {} wrong, {} failed and {} kept every sum within rounding.",
                  counted(algorithms.size(), "allreduce algorithm"),
                  wrong == 1 ? "1 is" : counted(wrong) + " are",
                  algorithms.size() - wrong - right.size(), right.size());
  if (right.empty()) return report;
  const std::vector<FinalResidual> finals = final_residuals(right);
  if (right.size() > 1) report.verdict.text += " " + spread_sentence(finals);
  report.tables.push_back(final_residual_table(finals, right[0]));
  report.figures.emplace_back(history_chart(report.title, distinct(right)));
  return report;
}

}  // namespace redscope
