#include <fmt/core.h>

#include <map>
#include <set>

#include "plots/legacy/cg.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kRowsOnTerminal = 8;

/// Empty for a solve that ran its course.
std::string trouble_in(const Field& run, std::size_t residuals) {
  const std::string ending = run["ending"].text();
  if (ending == "wrong_sum") return "stopped at a wrong sum: " + run["cause"].text();
  if (ending != "indefinite" && ending != "not_finite") return "";
  return fmt::format("broke down in iteration {}: a dot product {}", residuals,
                     ending == "indefinite" ? "that must be positive was not" : "was not finite");
}

void add_first_solve(const Field& run, const History& history, Report& report) {
  const std::vector<double>& residuals = history.residuals;
  report.facts.push_back(
      {"residual",
       fmt::format("{:.4E} at the start, {:.4E} after {} ({})", residuals.front(), residuals.back(),
                   counted(residuals.size() - 1, "iteration"), residuals.back())});
  if (const Field error = run["solution_error"]) {
    report.facts.push_back(
        {"error",
         brief(error.number()) + " of the manufactured solution's size, at the worst point"});
  }
  report.facts.push_back(
      {"time", brief(1e3 * run["seconds_per_iteration"].number()) + " ms for an iteration"});
}

Table reducer_table(const std::vector<History>& histories) {
  std::map<std::string, std::vector<History>> by_name;
  for (const History& history : histories) by_name[history.name].push_back(history);
  Table table{"By reducer",
              {{"reducer", "solves", "distinct", "iterations", "least residual", "greatest"}}};
  for (const auto& [name, solves] : by_name) {
    const std::vector<FinalResidual> finals = final_residuals(solves);
    const auto [least, greatest] = std::ranges::minmax(finals, {}, &FinalResidual::value);
    std::string iterations = counted(finals.front().iterations);
    if (finals.back().iterations > finals.front().iterations) {
      iterations += " to " + counted(finals.back().iterations);
    }
    table.rows.push_back({name, counted(solves.size()), counted(finals.size()), iterations,
                          fmt::format("{:.6e}", least.value),
                          fmt::format("{:.6e}", greatest.value)});
  }
  return table;
}

void add_comparison(const std::vector<History>& histories, Wide ranks, Report& report) {
  const std::vector<FinalResidual> finals = final_residuals(histories);
  report.tables = {final_residual_table(finals, histories[0]), reducer_table(histories)};
  report.tables[finals.size() > kRowsOnTerminal ? 0 : 1].shown = Shown::on_page;
  report.verdict.text = fmt::format("{} differ only in how their dot products are added. {}",
                                    counted(histories.size(), "solve"), spread_sentence(finals));
  if (ranks <= 2) report.notes.emplace_back("Trees differ only on three ranks or more.");
}

}  // namespace

Report cg_report(const Field& document) {
  const Field problem = document["problem"];
  const Wide ranks = document["run"]["ranks"].count();
  Report report;
  report.title = fmt::format("{}, on {}", cg_problem_text(problem), counted(ranks, "rank"));
  std::vector<History> histories;
  std::size_t unconverged = 0;
  for (const Field& run : document["runs"].items()) {
    History history{run["reducer"].text(), run["residuals"].numbers()};
    if (const std::string trouble = trouble_in(run, history.residuals.size()); !trouble.empty()) {
      report.notes.push_back(fmt::format("The solve under {} {}.", history.name, trouble));
      continue;
    }
    if (history.residuals.empty()) run["residuals"].refuse("at least one number");
    if (problem["tolerance"] && run["ending"].text() == "iterations") ++unconverged;
    if (histories.empty()) {
      report.facts.push_back({"solver", fmt::format("conjugate gradients{}; dot products: {}",
                                                    problem["preconditioner"].text() == "jacobi"
                                                        ? " with Jacobi's preconditioner"
                                                        : "",
                                                    history.name)});
      add_first_solve(run, history, report);
    }
    histories.push_back(std::move(history));
  }
  if (unconverged > 0) {
    report.notes.push_back(fmt::format("{} did not reach the tolerance; raise --iterations.",
                                       counted(unconverged, "solve")));
  }
  if (document["interrupted"].is_true()) report.notes.emplace_back("Ctrl-C ended the run early.");
  report.data = history_data(histories);
  if (histories.empty()) {
    report.verdict.text = "There is no result. Check the MPI library with redscope selftest.";
    return report;
  }
  if (histories.size() > 1) {
    add_comparison(histories, ranks, report);
  } else if (histories[0].name == "reproducible") {
    report.verdict.text =
        problem["name"].text() != "poisson"
            ? "Nekbone's problem changes with the rank count, so these bits do too."
            : "These bits are the same on every rank count.";
  }
  report.figures.emplace_back(history_chart(report.title, histories));
  return report;
}

}  // namespace redscope
