#include <fmt/core.h>

#include "plots/legacy/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

std::string call_text(const Field& call) {
  return fmt::format("call {}, {} of {} at site {}: {}", call["number"].count_digits(),
                     call["call"].text(), counted(call["count"].count(), "element"),
                     call["id"].text(), short_stacks({call})[0]);
}

std::string verdict_on(const Field& document, bool same_ranks, bool has_gaps) {
  const std::string cause = document["cause"].text();
  const std::string input = same_ranks ? "operands" : "exact total";
  const std::string after =
      document["last_match"] ? "after the last matching call" : "before the first reduction";
  if (cause == "order")
    return fmt::format(
        "The same {} gave a different result: the order did it. redscope fix cures that.", input);
  if (cause == "beyond_rounding")
    return "A result is beyond rounding: no order gives it, so the library has a bug.";
  if (cause == "ranks_disagree")
    return "The ranks of one run got different bits, which MPI forbids: the library has a bug.";
  if (cause == "other_calls")
    return fmt::format("One run makes a call that the other does not: the cause is upstream, {}.",
                       after);
  if (cause == "upstream") {
    return same_ranks
               ? fmt::format("The operands differ already: the cause is upstream, {}.", after)
               : fmt::format(
                     "The exact totals differ already: the cause is upstream, {}. Usually it is "
                     "the ranks' own "
                     "partial sums, which the exact-sum library cures and redscope fix cannot.",
                     after);
  }
  if (cause == "outside_window") {
    return fmt::format(
        "The runs part at or after call {0}, which was not kept in full. Observe both again with "
        "--trace-from {0}.",
        document["matching_calls"].count_digits());
  }
  if (cause == "no_calls") return "Inconclusive: the runs have no covered call to compare.";
  const Wide uncompared = document["uncompared_calls"] ? document["uncompared_calls"].count() : 0;
  return fmt::format(
      "The runs agree in all {} compared{}.", counted(document["matching_calls"].count(), "call"),
      uncompared > 0
          ? fmt::format(", but {} had no partner or lay past --trace-calls", counted(uncompared))
      : has_gaps ? ", but others were not covered"
                 : "");
}

}  // namespace

Report diff_report(const Field& document) {
  const std::vector<Field> runs = document["runs"].items();
  if (runs.size() != 2) document["runs"].refuse("a pair of runs");
  Report report;
  report.title = fmt::format("{} against {}", runs[0]["file"].text(), runs[1]["file"].text());
  report.data = {{"file", "cause", "number", "site", "call", "total", "result"}};
  Table table{"The call's first element", {{"first element", "exact total", "result"}}};
  const std::vector<Field> calls =
      document["calls"] ? document["calls"].items() : std::vector<Field>{};
  Report gaps;
  bool has_gaps = false;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::string file = runs[i]["file"].text();
    const std::string label = i == 0 ? "A" : "B";
    report.facts.push_back(
        {label, fmt::format("{}: {} of {}", file, counted(runs[i]["ranks"].count(), "rank"),
                            runs[i]["mpi_library"].text())});
    if (!has_gaps) has_gaps = note_gaps(runs[i], gaps);
    if (runs[i]["ended_early"].is_true())
      report.notes.push_back(label +
                             " ended without MPI_Finalize, and holds one rank's calls only.");
    if (i >= calls.size() || !calls[i]) continue;
    table.rows.push_back({label, fmt::format("{}", calls[i]["total"].number()),
                          fmt::format("{}", calls[i]["result"].number())});
    report.data.push_back({file, document["cause"].text(), calls[i]["number"].count_digits(),
                           calls[i]["id"].text(), calls[i]["call"].text(), table.rows.back()[1],
                           table.rows.back()[2]});
  }
  report.notes.insert(report.notes.end(), gaps.notes.begin(), gaps.notes.end());
  if (const Field last = document["last_match"])
    report.facts.push_back({"last match", call_text(last)});
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (!calls[i] || (i == 1 && calls[0] && calls[0]["id"].text() == calls[1]["id"].text()))
      continue;
    report.facts.push_back({i == 0 ? "they part at" : "in B", call_text(calls[i])});
    report.sections.push_back({"Site " + calls[i]["id"].text(), stack_facts(calls[i])});
  }
  if (table.rows.size() > 1) report.tables.push_back(std::move(table));
  report.verdict.text =
      verdict_on(document, runs[0]["ranks"].count() == runs[1]["ranks"].count(), has_gaps);
  return report;
}

}  // namespace redscope
