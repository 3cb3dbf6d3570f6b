#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "experiments/cg/histories.hpp"
#include "experiments/cg/results.hpp"
#include "experiments/cg/seed_means.hpp"
#include "plots/wording.hpp"

namespace redscope::cg {
namespace {

/// A chosen limit. With more distinct residuals, the terminal shows one row for each reducer.
constexpr std::size_t kRowsOnTerminal = 8;

std::string failure_note(const Solve& solve) {
  if (solve.ending == StopReason::wrong_sum)
    return fmt::format("The solve under {} stopped at a wrong sum: {}.", solve.reducer,
                       solve.cause);
  return fmt::format(
      "The solve under {} broke down in iteration {}: a dot product {}.", solve.reducer,
      solve.residuals.size(),
      solve.ending == StopReason::indefinite ? "that must be positive was not" : "was not finite");
}

/// Of the solves that did not fail.
std::vector<History> histories_of(const CgResult& result) {
  std::vector<History> histories;
  for (const Solve& solve : result.solves) {
    if (!solve.has_failed()) histories.push_back({solve.reducer, solve.residuals});
  }
  return histories;
}

std::ptrdiff_t count_unconverged(const CgResult& result) {
  if (result.problem.tolerance == 0) return 0;
  return std::ranges::count(result.solves, StopReason::iterations, &Solve::ending);
}

/// Final residuals can be compared only after as many iterations.
SeedMeans seed_means(const CgResult& result) {
  const std::vector<History> histories = histories_of(result);
  const bool lengths_differ = std::ranges::any_of(histories, [&](const History& history) {
    return history.residuals.size() != histories[0].residuals.size();
  });
  return {histories, lengths_differ};
}

/// The solver's own residual goes on falling after b - Ax has stopped. The factor is a chosen one.
bool has_stalled(const Solve& solve, double tolerance) {
  return solve.ending == StopReason::tolerance && solve.true_residual &&
         *solve.true_residual > 10 * tolerance * solve.residuals[0];
}

bool has_stalled(const CgResult& result) {
  return std::ranges::any_of(result.solves, [&](const Solve& solve) {
    return has_stalled(solve, result.problem.tolerance);
  });
}

void add_matrix_notes(const MatrixFacts& matrix, Report& report) {
  if (matrix.duplicates > 0) {
    report.notes.push_back(fmt::format("Entries for the same place were added up: {} of them.",
                                       counted(matrix.duplicates)));
  }
  if (!matrix.is_factored && report.verdict.status != Status::finding) {
    report.notes.emplace_back(
        "The matrix is too large to factor, so that it is positive definite is not established.");
  }
}

std::vector<Fact> facts_of(const Solve& solve, const SolveSettings& problem) {
  const Preconditioner preconditioner = problem.preconditioner;
  const std::vector<double>& residuals = solve.residuals;
  std::vector<Fact> facts{
      {"solver",
       fmt::format("conjugate gradients{}; dot products: {}",
                   preconditioner == Preconditioner::jacobi ? " with Jacobi's preconditioner" : "",
                   solve.reducer)},
      {"residual",
       fmt::format("{:.4E} at the start, {:.4E} after {} ({})", residuals.front(), residuals.back(),
                   counted(residuals.size() - 1, "iteration"), residuals.back())}};
  if (solve.true_residual) {
    facts.push_back({"b - Ax", fmt::format("{:.4E}, where b is {}", *solve.true_residual,
                                           problem.matrix && !problem.matrix->rhs.empty()
                                               ? "from " + problem.matrix->rhs
                                               : "the sums of the rows")});
  }
  if (solve.solution_error) {
    facts.push_back({"error", brief(*solve.solution_error) +
                                  (problem.matrix ? " from the solution of all ones"
                                                  : " of the manufactured solution's size") +
                                  ", at the worst point"});
  }
  facts.push_back({"time", brief(1e3 * solve.seconds_per_iteration) + " ms for an iteration"});
  return facts;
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

/// Empty if no solve failed.
std::string failure_sentence(const CgResult& result) {
  const auto ended_by = [&](StopReason reason) {
    return std::ranges::count(result.solves, reason, &Solve::ending);
  };
  const auto failed = std::ranges::count_if(result.solves, &Solve::has_failed);
  if (failed == 0) return "";
  if (result.problem.matrix && ended_by(StopReason::indefinite) > 0) {
    return "The matrix is not positive definite in double precision: the solver met a vector p "
           "with pᵀAp ≤ 0.";
  }
  const auto wrong = ended_by(StopReason::wrong_sum);
  const std::string who = result.solves.size() == 1
                              ? "The solve"
                              : fmt::format("{} of {}", wrong > 0 ? wrong : failed,
                                            counted(result.solves.size(), "solve"));
  if (wrong == 0) return who + " broke down.";
  return who + " stopped at a wrong sum; check the MPI library with redscope selftest.";
}

std::string solve_sentence(const Solve& solve, double tolerance) {
  const double first = solve.residuals.front();
  const double last = solve.residuals.back();
  const char* const outcome = has_stalled(solve, tolerance)
                                  ? ", but b - Ax stays far above the tolerance"
                              : tolerance == 0                        ? ""
                              : solve.ending == StopReason::tolerance ? ", within the tolerance"
                                                                      : ", short of the tolerance";
  return fmt::format("The residual {} from {:.3g} to {:.3g} in {}{}.",
                     last < first   ? "falls"
                     : last > first ? "rises"
                                    : "goes",
                     first, last, counted(solve.residuals.size() - 1, "iteration"), outcome);
}

std::string bits_sentence(const Solve& solve, const SolveSettings& problem) {
  if (solve.reducer != kReproducible) return "";
  return problem.problem == ProblemKind::poisson
             ? "These bits are the same on every rank count."
             : "Nekbone's problem changes with the rank count, so these bits do too.";
}

}  // namespace

Verdict verdict_of(const CgResult& result) {
  Verdict verdict;
  if (result.interrupted || count_unconverged(result) > 0 || has_stalled(result))
    verdict.status = Status::inconclusive;
  if (std::ranges::any_of(result.solves, &Solve::has_failed)) verdict.status = Status::finding;

  const std::vector<History> histories = histories_of(result);
  const std::string failure = failure_sentence(result);
  if (histories.size() > 1) {
    verdict.text = paragraph(
        {failure, fmt::format("{} that differ only in how their dot products are added {}.",
                              counted(histories.size(), "solve"),
                              spread_words(final_residuals(histories)))});
    if (const SeedMeans means = seed_means(result); means.has_repeats())
      verdict.details = means.sentence();
  } else if (histories.size() == 1) {
    const Solve& solve = *std::ranges::find(result.solves, false, &Solve::has_failed);
    verdict.text = paragraph({failure, solve_sentence(solve, result.problem.tolerance),
                              failure.empty() ? bits_sentence(solve, result.problem) : ""});
  } else {
    verdict.text = failure.empty() ? "No solve came to an end." : failure;
  }
  return verdict;
}

Report report_of(const CgResult& result) {
  Report report;
  report.is_verdict_first = true;
  report.title =
      fmt::format("{}, on {}", problem_text(result.problem), counted(result.run.ranks, "rank"));
  report.verdict = verdict_of(result);
  for (const Solve& solve : result.solves) {
    if (solve.has_failed()) {
      report.notes.push_back(failure_note(solve));
    } else if (report.facts.empty()) {
      report.facts = facts_of(solve, result.problem);
    }
  }
  if (const auto unconverged = count_unconverged(result); unconverged > 0) {
    report.notes.push_back(fmt::format("{} did not reach the tolerance; raise --iterations.",
                                       counted(unconverged, "solve")));
  }
  if (has_stalled(result)) {
    report.notes.emplace_back(
        "The solver's residual reached the tolerance, but b - Ax stayed far above it.");
  }
  if (result.problem.matrix) add_matrix_notes(*result.problem.matrix, report);
  if (result.interrupted) report.notes.emplace_back("Ctrl-C ended the run early.");

  const std::vector<History> histories = histories_of(result);
  report.data = history_data(histories);
  if (histories.size() > 1) {
    const std::vector<FinalResidual> finals = final_residuals(histories);
    report.tables = {final_residual_table(finals, histories[0]), reducer_table(histories)};
    report.tables[finals.size() > kRowsOnTerminal ? 0 : 1].shown = Shown::on_page;
    if (result.run.ranks <= 2)
      report.notes.emplace_back("Trees differ only on three ranks or more.");
  }
  if (histories.empty()) return report;
  Chart chart = history_chart(report.title, histories);
  if (const SeedMeans means = seed_means(result); means.has_repeats()) {
    report.tables.push_back(means.table());
    chart.panels.push_back(means.panel());
  }
  report.figures.emplace_back(std::move(chart));
  return report;
}

}  // namespace redscope::cg
