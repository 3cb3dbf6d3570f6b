#include <fmt/core.h>

#include <algorithm>

#include "experiments/cg/histories.hpp"
#include "experiments/cg/results.hpp"
#include "plots/wording.hpp"

namespace redscope::cg {
namespace {

/// Of the algorithms that kept every sum within rounding.
std::vector<History> right_histories(const ClusterResult& result) {
  std::vector<History> right;
  for (const AlgorithmRun& run : result.algorithms) {
    if (run.outcome == AlgorithmOutcome::right) right.push_back({run.name, run.residuals});
  }
  return right;
}

/// Merges equal histories, under the name of the first algorithm that has each.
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

Verdict verdict_of(const ClusterResult& result) {
  const std::vector<History> right = right_histories(result);
  const auto wrong = static_cast<std::size_t>(
      std::ranges::count(result.algorithms, AlgorithmOutcome::wrong, &AlgorithmRun::outcome));
  Verdict verdict;
  if (result.interrupted || right.empty()) verdict.status = Status::inconclusive;
  if (wrong > 0) verdict.status = Status::finding;
  verdict.text = fmt::format("Of {}, {} wrong, {} failed and {} kept every sum within rounding.",
                             counted(result.algorithms.size(), "allreduce algorithm"),
                             wrong == 1 ? "1 is" : counted(wrong) + " are",
                             result.algorithms.size() - wrong - right.size(), right.size());
  if (right.size() > 1)
    verdict.text +=
        fmt::format(" Those {} {}.", right.size(), spread_words(final_residuals(right)));
  return verdict;
}

Report report_of(const ClusterResult& result) {
  Report report;
  report.is_verdict_first = true;
  report.title = fmt::format("{}, on {} ({})", problem_text(result.problem),
                             counted(result.simulated_ranks, "simulated rank"), result.platform);
  report.verdict = verdict_of(result);
  for (const AlgorithmRun& run : result.algorithms) {
    if (run.outcome == AlgorithmOutcome::right) continue;
    report.facts.push_back({std::string(name(run.outcome)), run.name + ": " + run.cause});
  }
  if (result.interrupted) {
    report.notes.emplace_back("Ctrl-C ended the run early; the other algorithms are not covered.");
  }
  const std::vector<History> right = right_histories(result);
  report.data = history_data(right);
  if (right.empty()) return report;
  report.tables.push_back(final_residual_table(final_residuals(right), right[0]));
  Chart chart = history_chart(report.title, distinct(right));
  if (std::string& caption = chart.panels[0].caption; right.size() < result.algorithms.size()) {
    caption += fmt::format("{}{} wrong or failed, and not drawn", caption.empty() ? "" : "; ",
                           result.algorithms.size() - right.size());
  }
  report.figures.emplace_back(std::move(chart));
  return report;
}

}  // namespace redscope::cg
