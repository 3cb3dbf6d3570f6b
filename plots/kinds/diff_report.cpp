#include <fmt/core.h>

#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

std::string call_text(const DescribedCall& call) {
  return fmt::format("call {}, {} of {} at site {}: {}", call.number, call.call,
                     counted(call.count, "element"), call.site, short_stacks({call.stack})[0]);
}

Verdict verdict_on_agreement(const DiffResult& result) {
  const auto& [a, b] = result.runs;
  const std::string calls = counted(result.first.matching_calls, "call");
  const std::uint64_t uncompared = result.first.uncompared_calls.value_or(0);
  std::string gap;
  if (result.first.has_incidental_gap) {
    gap = result.first.incidental.empty()
              ? "a minimum, a maximum or an op on raw bytes differs past --trace-calls, as one of "
                "timings does"
              : "some differ that may do so in sound runs too, as timings, loads and padding do. "
                "redscope explain tells whether the output differs";
  }
  if (a.has_ended_early || b.has_ended_early) gap = "a run ended early";
  if (a.has_loose_extremes || b.has_loose_extremes)
    gap = "a minimum or maximum, which is not covered, had a NaN or -0 among its operands";
  if (can_any_round(a.uncovered) || can_any_round(b.uncovered))
    gap = "others that can round were not covered";
  if (uncompared > 0)
    gap = fmt::format("{} had no partner, ran on some of the ranks only, or lay past --trace-calls",
                      counted(uncompared));
  if (!gap.empty())
    return {Status::inconclusive, fmt::format("Inconclusive: {} matched, but {}.", calls, gap)};
  return {Status::fine, fmt::format("The runs' sums agree in all {} compared. What the runs "
                                    "print{} is not compared; redscope explain does that.",
                                    calls,
                                    a.uncovered.empty() && b.uncovered.empty()
                                        ? ""
                                        : ", and what calls on integers, minima and maxima give,")};
}

Verdict verdict_of(const DiffResult& result) {
  const FirstDifference& first = result.first;
  const bool same_ranks = result.runs[0].ranks == result.runs[1].ranks;
  const auto finding = [](std::string text) { return Verdict{Status::finding, std::move(text)}; };
  // The first gap is often a harmless ulp, so it says nothing of the later ones.
  const auto gap_in = [&](const std::string& what) {
    const std::string size =
        first.gap.value_or(0) > 0 ? fmt::format(", by {} of its terms", brief(*first.gap)) : "";
    const std::string jump = first.jump
                                 ? fmt::format(" The gap grows the most at call {}, from {} to {}.",
                                               first.jump->calls[0].number,
                                               brief(first.jump->before), brief(first.jump->after))
                                 : "";
    return finding(
        fmt::format("The first gap is in {}{}.{} Whether that is rounding or a bug, redscope "
                    "explain can tell, or diff with runs under --rounding up and down.",
                    what, size, jump));
  };
  switch (first.cause) {
    case DiffCause::none: break;
    case DiffCause::no_calls:
      return {Status::inconclusive, "Inconclusive: the runs have no covered call to compare."};
    case DiffCause::order:
      return gap_in(same_ranks ? "the result of a call with the same operands"
                               : "the result of a call with the same exact total");
    case DiffCause::beyond_rounding:
      return finding("A result is beyond rounding: no order gives it, so the library has a bug.");
    case DiffCause::ranks_disagree:
      if (first.is_users_op) {
        return finding(
            "The ranks of one run got different bits from the program's own op. It is not "
            "commutative to the bit, or the library has a bug.");
      }
      return finding(
          "The ranks of one run got different bits, which MPI forbids: the library has a bug.");
    case DiffCause::other_calls:
      return finding("One run makes a call that the other does not. Until then their sums agree.");
    case DiffCause::upstream:
      return gap_in(same_ranks ? "the operands of a call" : "the exact total of a call");
    case DiffCause::outside_window:
      return finding(
          fmt::format("The runs part at or after call {0}, which was not kept in full. Observe "
                      "both again with --trace-from {0}.",
                      result.first.matching_calls));
  }
  return verdict_on_agreement(result);
}

}  // namespace

Report report_of(const DiffResult& result) {
  const auto& [runs, calls] = std::tie(result.runs, result.first.calls);
  Report report;
  report.title = fmt::format("{} against {}", runs[0].file, runs[1].file);
  report.data = {{"file", "cause", "number", "site", "call", "total", "result"}};
  Table table{"The call's worst element", {{"worst element", "exact total", "result"}}};
  for (std::size_t i = 0; i < 2; ++i) {
    const std::string label = i == 0 ? "A" : "B";
    report.facts.push_back(
        {label, fmt::format("{}: {} of {}", runs[i].file, counted(runs[i].ranks, "rank"),
                            runs[i].mpi_library)});
    if (runs[i].has_ended_early)
      report.notes.push_back(label +
                             " ended without MPI_Finalize, and holds one rank's calls only.");
    if (calls.empty() || !calls[i]) continue;
    const DescribedCall& call = *calls[i];
    const Row& row =
        table.rows.emplace_back(Row{fmt::format("{} in {}", call.element, label),
                                    fmt::format("{}", call.total), fmt::format("{}", call.result)});
    report.data.push_back({runs[i].file, std::string(name(result.first.cause)),
                           std::to_string(call.number), call.site, call.call, row[1], row[2]});
  }
  Report gaps;  // its facts count harmless calls, which say nothing of a difference
  note_uncovered(runs[can_any_round(runs[0].uncovered) ? 0 : 1].uncovered, gaps);
  report.notes.insert(report.notes.end(), gaps.notes.begin(), gaps.notes.end());
  if (const auto& pair = result.first.incidental; !pair.empty()) {
    report.facts.push_back(
        {"passed over",
         fmt::format("{}; element {}: {} against {}. It may be of timings, loads or padding.",
                     call_text(pair[0]), pair[0].element, pair[0].total, pair[1].total)});
  }
  if (const auto& last = result.first.last_match)
    report.facts.push_back({"last match", call_text(*last)});
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (!calls[i] || (i == 1 && calls[0] && calls[0]->site == calls[1]->site)) continue;
    report.facts.push_back({i == 0 ? "they part at" : "in B", call_text(*calls[i])});
    report.sections.push_back({"Site " + calls[i]->site, stack_facts(calls[i]->stack)});
  }
  if (const auto& jump = result.first.jump) {
    report.facts.push_back(
        {"largest jump",
         fmt::format("{}; element {}: {} against {}", call_text(jump->calls[0]),
                     jump->calls[0].element, jump->calls[0].total, jump->calls[1].total)});
  }
  if (table.rows.size() > 1) report.tables.push_back(std::move(table));
  report.verdict = verdict_of(result);
  report.is_verdict_first = true;
  return report;
}

}  // namespace redscope
