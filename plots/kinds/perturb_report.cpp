#include <fmt/core.h>

#include <algorithm>

#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

Wide changed_calls(const PerturbResult& result) {
  Wide changed = 0;
  for (const SiteSummary& site : result.seen.sites) changed += site.changed_calls.value_or(0);
  return changed;
}

std::string flip_text(const PerturbResult::Flip& flip) {
  const std::string call = fmt::format("call {} on rank {}", flip.call, flip.rank);
  if (!flip.has_struck) return fmt::format("No bit was flipped, since there was no {}.", call);
  return fmt::format("Bit {} of {} {} was flipped in {}.", flip.bit, flip.target, flip.element,
                     call);
}

/// The commands `perturb` and `fix` exit with their program's status, and not with this one.
Verdict verdict_of(const PerturbResult& result) {
  std::uint64_t calls = 0;  // those on integers are at most traced
  for (const SiteSummary& site : result.seen.sites)
    calls += site.kind == JoinKind::integer ? 0 : site.calls;
  if (calls == 0) {
    return {Status::inconclusive,
            "Nothing was changed: the program made no floating-point reduction that is covered."};
  }
  const bool is_exact = result.reducer == "exact";
  const std::string unreached = result.is_unfinished ? "" : result.unreached_sites();
  if (result.seen.is_rebuilt) {
    Verdict verdict = rebuilt_verdict(result.seen);
    if (!is_exact && changed_calls(result) > 0)
      verdict.text += " " + counted(changed_calls(result), "other call") + " took another order.";
    return unreached.empty() ? verdict
                             : Verdict{Status::inconclusive, unreached + " " + verdict.text};
  }
  const bool has_gaps = can_any_round(result.seen.uncovered);
  return {has_gaps || !unreached.empty() ? Status::inconclusive : Status::fine,
          (unreached.empty() ? "" : unreached + " ") +
              fmt::format("{} of {} {}{}.", counted(changed_calls(result)),
                          counted(calls, "covered call"),
                          is_exact ? fmt::format("became exact ({}: a fixed order)",
                                                 result.seen.has_site_of(JoinKind::user)
                                                     ? "products and users' ops"
                                                     : "products")
                                   : "took another order",
                          has_gaps ? ", and others were not covered" : "")};
}

}  // namespace

Report report_of(const PerturbResult& result) {
  const std::vector<SiteSummary>& sites = result.seen.sites;
  const bool is_exact = result.reducer == "exact";
  Report report;
  report.title = is_exact ? "Exact sums in " + program_text(result.run)
                          : fmt::format("{}, seed {}, in {}", result.reducer, result.run.seed,
                                        program_text(result.run));
  report.data = {{"site", "call", "calls", "changed_calls", "stack"}};
  for (const SiteSummary& site : sites) {
    report.data.push_back({site.id, site.call, std::to_string(site.calls),
                           std::to_string(site.changed_calls.value_or(0)), stack_text(site.stack)});
  }
  note_gaps(result, report);
  if (result.flip) report.notes.push_back(flip_text(*result.flip));
  if (is_exact && changed_calls(result) > 0 && !result.seen.is_rebuilt)
    report.notes.emplace_back(kRankCountCaveat);
  if (!is_exact && changed_calls(result) > 0 && !result.seen.has_many_orders())
    report.notes.emplace_back("No sum ran on more than two ranks, which have only one order.");
  report.verdict = unless_unfinished(result, verdict_of(result));
  report.is_verdict_first = !result.unreached_sites().empty();
  return report;
}

}  // namespace redscope
