#include <fmt/core.h>

#include <algorithm>

#include "plots/legacy/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {

/// For `fix` too, which is `perturb` by the exact reducer.
Report perturb_report(const Field& document) {
  const std::vector<Field> sites = document["sites"].items();
  const std::string reducer = document["reducer"].text();
  const bool is_exact = reducer == "exact";
  Report report;
  report.title = is_exact
                     ? "Exact sums in " + program_text(document)
                     : fmt::format("{}, seed {}, in {}", reducer,
                                   document["run"]["seed"].count_digits(), program_text(document));
  report.data = {{"site", "call", "calls", "changed_calls", "stack"}};
  Wide calls = 0;
  Wide changed = 0;
  Wide most_ranks = 0;
  for (const Field& site : sites) {
    calls += site["calls"].count();
    changed += site["changed_calls"].count();
    most_ranks = std::max(most_ranks, site["ranks"].count());
    report.data.push_back({site["id"].text(), site["call"].text(), site["calls"].count_digits(),
                           site["changed_calls"].count_digits(), joined(frame_texts(site), " < ")});
  }
  const bool has_gaps = note_gaps(document, report);
  for (const Field& list : {document["chosen_sites"], document["fixed_sites"]}) {
    for (const std::string& id : list.texts()) {
      if (std::ranges::any_of(sites, [&](const Field& site) { return site["id"].text() == id; }))
        continue;
      report.notes.push_back(
          fmt::format("Site {} was never reached. An id holds for one build and one --depth.", id));
    }
  }
  if (const Field flip = document["flip"]) {
    const std::string call =
        fmt::format("call {} on rank {}", flip["call"].count_digits(), flip["rank"].count_digits());
    report.notes.push_back(flip["struck"].is_true()
                               ? fmt::format("Bit {} of {} {} was flipped in {}.",
                                             flip["bit"].count_digits(), flip["target"].text(),
                                             flip["element"].count_digits(), call)
                               : fmt::format("No bit was flipped, since there was no {}.", call));
  }
  if (is_exact) report.notes.emplace_back(kRankCountCaveat);
  if (!is_exact && changed > 0 && most_ranks <= 2) {
    report.notes.emplace_back("No sum ran on more than two ranks, which have only one order.");
  }
  report.verdict.text =
      calls == 0
          ? "Nothing was changed: the program made no floating-point reduction that is covered."
          : fmt::format("{} of {} {}{}.", counted(changed), counted(calls, "covered call"),
                        is_exact ? "became exact (products: a fixed order)" : "took another order",
                        has_gaps ? ", and others were not covered" : "");
  return report;
}

}  // namespace redscope
