#include <fmt/core.h>

#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

Verdict verdict_of(const BlameResult& result) {
  const auto inconclusive = [](const std::string& cause) {
    return Verdict{Status::inconclusive, "Inconclusive: " + cause + "."};
  };
  if (!result.obstacle.empty()) return inconclusive(result.obstacle);
  if (result.outcome == BlameOutcome::only_noise)
    return inconclusive("nothing in the output repeats under one order");
  if (result.outcome == BlameOutcome::steady) {
    return {
        Status::fine,
        fmt::format("No order that was tried moved the output, which is evidence and no proof{}.",
                    can_any_round(result.uncovered) ? "; some reductions were not covered" : "")};
  }
  const std::string cause = result.outcome == BlameOutcome::interrupted
                                ? "the search was interrupted"
                                : "the output moved in a way that did not repeat";
  if (result.culprits.empty()) return inconclusive(cause);
  const std::string certainty =
      result.outcome == BlameOutcome::confirmed
          ? fmt::format(
                "With {} exact and all others perturbed, {} more orders left it as it was. The",
                result.culprits.size() == 1 ? "it" : "those", result.confirming_orders)
          : fmt::format("There may be more, since {}. A partial", cause);
  return {Status::finding,
          fmt::format(
              "The order at {} of {} moves the output. {} cure:", counted(result.culprits.size()),
              counted(result.covered_sites, "site"), certainty),
          command_text(result.cure)};
}

}  // namespace

Report report_of(const BlameResult& result) {
  Report report;
  report.title = "Calls that move the output of " + command_text(result.command);
  report.facts.push_back({"runs", counted(result.launches)});
  report.data = {{"site", "call", "calls", "runs", "moved_runs", "effect", "stack"}};
  Table table{"Culprits, the strongest first",
              {{"site", "calls", "alone, it moved", "relative change"}}};
  std::vector<CallStack> stacks;
  for (const auto& [site, runs, moved_runs, effect] : result.culprits) {
    table.rows.push_back({site.id + " " + site.call, counted(site.calls),
                          fmt::format("{} of {}", moved_runs, counted(runs, "run")),
                          moved_runs > 0 ? brief(effect) : ""});
    report.data.push_back({site.id, site.call, std::to_string(site.calls), std::to_string(runs),
                           std::to_string(moved_runs), fmt::format("{}", effect),
                           stack_text(site.stack)});
    report.sections.push_back({table.rows.back()[0], stack_facts(site.stack)});
    stacks.push_back(site.stack);
  }
  note_uncovered(result.uncovered, report);
  if (!stacks.empty()) {
    table.details = short_stacks(stacks);
    report.tables.push_back(std::move(table));
    report.notes.emplace_back(kRankCountCaveat);
  }
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope
