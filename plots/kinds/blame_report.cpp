#include <fmt/core.h>

#include "plots/kinds/outputs.hpp"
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
  const bool is_finished = result.outcome != BlameOutcome::interrupted;
  if (!result.ending.empty() && result.culprits.empty() && is_finished) {
    return inconclusive(fmt::format(
        "the ordinary run ends with {}, and no site was found that changes that", result.ending));
  }
  if (result.outcome == BlameOutcome::only_noise) {
    return inconclusive(
        result.noise.empty()
            ? "the output has no number to judge, or only timings"
            : "no order moves what repeats, but even under one order runs differ in " +
                  result.noise);
  }
  if (result.outcome == BlameOutcome::steady) {
    if (!can_any_round(result.uncovered))
      return {Status::fine,
              "No order that was tried moved the output, which is evidence and no proof."};
    return inconclusive(fmt::format(
        "the order of {} could not be changed. That of the others did not move the output",
        uncovered_text(result.uncovered)));
  }
  const std::string cause = result.outcome == BlameOutcome::interrupted
                                ? "the search was interrupted"
                                : "the output moved in a way that did not repeat";
  if (result.culprits.empty()) return inconclusive(cause);
  const std::string certainty =
      result.outcome == BlameOutcome::confirmed
          ? fmt::format("With {} {} and all others perturbed, {} more orders left it as it was.",
                        result.culprits.size() == 1 ? "it" : "those",
                        result.cure_fails ? "in the library's order" : "exact",
                        result.confirming_orders)
          : fmt::format("There may be more, since {}.", cause);
  return {Status::finding,
          fmt::format("The order at {} of {} moves the output. {}", counted(result.culprits.size()),
                      counted(result.covered_sites, "site"), certainty),
          command_text(result.cure)};
}

}  // namespace

Report report_of(const BlameResult& result) {
  Report report;
  report.title = "Calls that move the output of " + command_text(result.command);
  report.facts.push_back(
      {"runs", counted(result.launches) +
                   (result.resumed > 0
                        ? fmt::format(", {} of them from an interrupted search", result.resumed)
                        : "")});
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
  describe_comparison(result, report);
  if (!stacks.empty()) {
    table.details = short_stacks(stacks);
    report.tables.push_back(std::move(table));
    report.notes.emplace_back(kRankCountCaveat);
    if (!result.noise.empty())
      report.notes.push_back("Even under one order, runs differ in " + result.noise +
                             ". No site is the cause of that.");
    if (!result.ending.empty())
      report.notes.push_back("The ordinary run ends with " + result.ending + ".");
    if (result.cure_fails)
      report.notes.emplace_back(
          "With these sums exact the run fails too, so what it expects must be renewed after the "
          "cure.");
    report.advice_heading =
        result.outcome == BlameOutcome::confirmed ? "The cure:" : "A partial cure:";
  }
  report.verdict = verdict_of(result);
  report.is_verdict_first = true;
  return report;
}

}  // namespace redscope
