#include <fmt/core.h>

#include "plots/legacy/legacy.hpp"
#include "plots/wording.hpp"

namespace redscope {

Report selftest_report(const Field& document) {
  const Wide ranks = document["run"]["ranks"].count();
  Report report;
  report.title = fmt::format("Reductions of {} on {}", document["run"]["mpi_library"].text(),
                             counted(ranks, "rank"));
  report.data = {{"name", "required", "passed", "expected", "got", "where"}};
  Table open{"Left open by the standard", {{"left open by the standard", "here"}}};
  Wide required = 0;
  Wide defects = 0;
  for (const Field& check : document["checks"].items()) {
    const std::string name = check["name"].text();
    const std::string where = check["where"] ? check["where"].text() : "";
    const bool is_required = check["required"].is_true();
    const bool passed = check["passed"].is_true();
    report.data.push_back({name, fmt::format("{}", is_required), fmt::format("{}", passed),
                           check["expected"].text(), check["got"].text(), where});
    if (!is_required) {
      open.rows.push_back({name, passed ? "yes" : "no"});
      continue;
    }
    ++required;
    if (passed) continue;
    ++defects;
    report.facts.push_back(
        {"defect", fmt::format("{}: got {}, not {}{}", name, check["got"].text(),
                               check["expected"].text(), where.empty() ? "" : " (" + where + ")")});
  }
  if (open.rows.size() > 1) report.tables.push_back(std::move(open));
  if (ranks == 1) {
    report.notes.emplace_back("On one rank only MPI_Reduce_local is covered; run it under mpirun.");
  } else if (ranks == 2) {
    report.notes.emplace_back(
        "Two ranks have only one order, so the effects of order are not covered.");
  }
  report.verdict.text = defects == 0
                            ? fmt::format("All {} required checks passed.", counted(required))
                            : fmt::format("This library fails {} of {} required checks.",
                                          counted(defects), counted(required));
  return report;
}

}  // namespace redscope
