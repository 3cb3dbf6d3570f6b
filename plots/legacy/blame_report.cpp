#include <fmt/core.h>

#include "plots/legacy/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

std::string verdict_on(const Field& document, Wide culprits, bool has_gaps) {
  if (const Field obstacle = document["obstacle"]) return "Inconclusive: " + obstacle.text() + ".";
  const std::string outcome = document["outcome"].text();
  if (outcome == "steady") {
    return fmt::format(
        "No order that was tried moved the output, which is evidence and no proof{}.",
        has_gaps ? "; some reductions were not covered" : "");
  }
  if (outcome == "only_noise")
    return "Inconclusive: nothing in the output repeats under one order.";
  const std::string found =
      fmt::format("The order at {} of {} moves the output.", counted(culprits),
                  counted(document["covered"]["sites"].count(), "site"));
  if (outcome == "confirmed") {
    return fmt::format(
        "{} With {} exact and all others perturbed, {} more orders left it as it was. The cure:",
        found, culprits == 1 ? "it" : "those", document["confirming_orders"].count_digits());
  }
  const std::string cause = outcome == "interrupted"
                                ? "the search was interrupted"
                                : "the output moved in a way that did not repeat";
  return culprits == 0
             ? "Inconclusive: " + cause + "."
             : fmt::format("{} There may be more, since {}. A partial cure:", found, cause);
}

}  // namespace

Report blame_report(const Field& document) {
  const std::vector<Field> culprits = document["culprits"].items();
  Report report;
  report.title = "Calls that move the output of " + command_text(document["command"]);
  report.facts.push_back({"runs", counted(document["launches"].count())});
  report.data = {{"site", "call", "calls", "runs", "moved_runs", "effect", "stack"}};
  Table table{"Culprits, the strongest first",
              {{"site", "calls", "alone, it moved", "relative change"}},
              Shown::everywhere,
              short_stacks(culprits)};
  for (const Field& site : culprits) {
    table.rows.push_back({site["id"].text() + " " + site["call"].text(),
                          counted(site["calls"].count()),
                          fmt::format("{} of {}", site["moved_runs"].count_digits(),
                                      counted(site["runs"].count(), "run")),
                          site["moved_runs"].count() > 0 ? brief(site["effect"].number()) : ""});
    report.data.push_back({site["id"].text(), site["call"].text(), site["calls"].count_digits(),
                           site["runs"].count_digits(), site["moved_runs"].count_digits(),
                           fmt::format("{}", site["effect"].number()),
                           joined(frame_texts(site), " < ")});
    report.sections.push_back({table.rows.back()[0], stack_facts(site)});
  }
  const bool has_gaps = note_gaps(document, report);
  if (!culprits.empty()) {
    report.tables.push_back(std::move(table));
    report.notes.emplace_back(kRankCountCaveat);
    report.verdict.advice = command_text(document["cure"]);
  }
  report.verdict.text = verdict_on(document, static_cast<Wide>(culprits.size()), has_gaps);
  return report;
}

}  // namespace redscope
