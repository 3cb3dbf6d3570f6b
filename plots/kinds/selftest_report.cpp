#include "plots/kinds/selftest_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"

namespace redscope {

Verdict verdict_of(const SelftestResult& result) {
  const Wide required = std::ranges::count_if(result.checks, &Check::is_required);
  if (const Wide defects = std::ranges::count_if(result.checks, &Check::is_defect); defects > 0) {
    return {Status::finding, fmt::format("This library fails {} of {} required checks.",
                                         counted(defects), counted(required))};
  }
  // One rank tests no collective.
  return {result.run.ranks > 1 ? Status::fine : Status::inconclusive,
          fmt::format("All {} required checks passed.", counted(required))};
}

Report report_of(const SelftestResult& result) {
  const int ranks = result.run.ranks;
  Report report;
  report.title =
      fmt::format("Reductions of {} on {}", result.run.mpi_library, counted(ranks, "rank"));
  report.data = {{"name", "required", "passed", "expected", "got", "where"}};
  Table open{"Left open by the standard", {{"left open by the standard", "here"}}};
  for (const Check& check : result.checks) {
    report.data.push_back({check.name, fmt::format("{}", check.is_required),
                           fmt::format("{}", check.passed), check.expected, check.got,
                           check.where});
    if (!check.is_required) open.rows.push_back({check.name, check.passed ? "yes" : "no"});
    if (!check.is_defect()) continue;
    report.facts.push_back(
        {"defect", fmt::format("{}: got {}, not {}{}", check.name, check.got, check.expected,
                               check.where.empty() ? "" : " (" + check.where + ")")});
  }
  if (open.rows.size() > 1) report.tables.push_back(std::move(open));
  if (ranks == 1) {
    report.notes.emplace_back("On one rank only MPI_Reduce_local is covered; run it under mpirun.");
  } else if (ranks == 2) {
    report.notes.emplace_back(
        "Two ranks have only one order, so the effects of order are not covered.");
  }
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope
