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
  const std::uint64_t uncompared = result.first.uncompared_calls.value_or(0);
  std::string gap;
  if (can_any_round(a.uncovered) || can_any_round(b.uncovered))
    gap = ", but others were not covered";
  if (uncompared > 0)
    gap = fmt::format(", but {} had no partner or lay past --trace-calls", counted(uncompared));
  const bool is_whole = uncompared == 0 && !a.has_ended_early && !b.has_ended_early;
  return {is_whole ? Status::fine : Status::inconclusive,
          fmt::format("The runs agree in all {} compared{}.",
                      counted(result.first.matching_calls, "call"), gap)};
}

Verdict verdict_of(const DiffResult& result) {
  const bool same_ranks = result.runs[0].ranks == result.runs[1].ranks;
  const std::string upstream =
      std::string("the cause is upstream, ") +
      (result.first.last_match ? "after the last matching call." : "before the first reduction.");
  const auto finding = [](std::string text) { return Verdict{Status::finding, std::move(text)}; };
  switch (result.first.cause) {
    case DiffCause::none: break;
    case DiffCause::no_calls:
      return {Status::inconclusive, "Inconclusive: the runs have no covered call to compare."};
    case DiffCause::order:
      return finding(fmt::format(
          "The same {} gave a different result: the order did it. redscope fix cures that.",
          same_ranks ? "operands" : "exact total"));
    case DiffCause::beyond_rounding:
      return finding("A result is beyond rounding: no order gives it, so the library has a bug.");
    case DiffCause::ranks_disagree:
      return finding(
          "The ranks of one run got different bits, which MPI forbids: the library has a bug.");
    case DiffCause::other_calls:
      return finding("One run makes a call that the other does not: " + upstream);
    case DiffCause::upstream:
      if (same_ranks) return finding("The operands differ already: " + upstream);
      return finding("The exact totals differ already: " + upstream +
                     " Usually it is the ranks' own partial sums, which the exact-sum library "
                     "cures and redscope fix cannot.");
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
  Table table{"The call's first element", {{"first element", "exact total", "result"}}};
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
    const Row& row = table.rows.emplace_back(
        Row{label, fmt::format("{}", call.total), fmt::format("{}", call.result)});
    report.data.push_back({runs[i].file, std::string(name(result.first.cause)),
                           std::to_string(call.number), call.site, call.call, row[1], row[2]});
  }
  Report gaps;  // its facts count harmless calls, which say nothing of a difference
  note_uncovered(runs[can_any_round(runs[0].uncovered) ? 0 : 1].uncovered, gaps);
  report.notes.insert(report.notes.end(), gaps.notes.begin(), gaps.notes.end());
  if (const auto& last = result.first.last_match)
    report.facts.push_back({"last match", call_text(*last)});
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (!calls[i] || (i == 1 && calls[0] && calls[0]->site == calls[1]->site)) continue;
    report.facts.push_back({i == 0 ? "they part at" : "in B", call_text(*calls[i])});
    report.sections.push_back({"Site " + calls[i]->site, stack_facts(calls[i]->stack)});
  }
  if (table.rows.size() > 1) report.tables.push_back(std::move(table));
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope
