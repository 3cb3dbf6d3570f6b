#include <fmt/core.h>

#include <algorithm>

#include "analysis/compare/yardstick.hpp"
#include "plots/kinds/outputs.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

struct CauseWords {
  const char* cause;
  const char* cure;
};

constexpr std::array<CauseWords, 5> kCauseWords{{
    {"the order of sums across ranks", "Exact sums across ranks end the effect of their order."},
    {"the arithmetic within ranks, such as their partial sums",
     "Rebuilding with redscope compile makes the sums within a rank exact, with no edit. Or use "
     "the "
     "exact-sum library, or save this result with --json and test against it with redscope check."},
    {"the threads",
     "Rebuilding with redscope compile makes the threads' sums exact. Without a rebuild, redscope "
     "fix --one-thread ends their effect."},
    {"the order in which messages arrive",
     "To end the effect of arrival, add the messages in rank order once all are there. Until then, "
     "record one run's order, and give "
     "later runs --replay-arrivals."},
    {"the MPI library", "Try redscope selftest, and another MPI library."},
}};

const CauseWords& words_on(Cause cause) { return kCauseWords[static_cast<std::size_t>(cause)]; }

const char* cure_text(Cause cause, bool is_rebuilt) {
  if (is_rebuilt && cause == Cause::local_sums) {
    return "The program is rebuilt already. A plain run lists the reductions that are not exact, "
           "and redscope compile --list the sums that it left alone.";
  }
  if (is_rebuilt && cause == Cause::threads) {
    return "The program is rebuilt already; redscope compile --list names the threads' sums that "
           "it left alone.";
  }
  return words_on(cause).cure;
}

std::string gap_text(const Landmark& first) {
  return first.other.empty()
             ? first.place
             : fmt::format("{}: {} against {}", first.place, first.reference, first.other);
}

std::string rounding_text(const ExplainResult& result) {
  std::vector<std::string> causes;
  for (const Cause cause : result.causes) causes.emplace_back(words_on(cause).cause);
  std::string text = "ROUNDING. The gap is no more than rounding does to this program.";
  if (!causes.empty()) text += fmt::format(" The cause is {}.", joined(causes, ", and "));
  if (!result.digits) return text;
  return text + (*result.digits == 0
                     ? fmt::format(" Trust no digit of {}.", result.least_steady)
                     : fmt::format(" Trust {}; the least steady is {}.",
                                   counted(*result.digits, "digit"), result.least_steady));
}

Verdict verdict_of(const ExplainResult& result) {
  const auto with_reasons = [&](const std::string& start) {
    return result.reasons.empty() ? start : start + " " + joined(result.reasons, " ");
  };
  if (!result.obstacle.empty())
    return {Status::inconclusive, "INCONCLUSIVE: " + result.obstacle + "."};
  switch (result.verdict) {
    case Explanation::same:
      return {Status::fine, with_reasons("SAME. Nothing that was compared differs.")};
    case Explanation::rounding:
      return {Status::fine, with_reasons(rounding_text(result)), command_text(result.cure)};
    case Explanation::inconclusive: return {Status::inconclusive, with_reasons("INCONCLUSIVE.")};
    case Explanation::not_rounding: break;
  }
  const Landmark first = result.first.value_or(Landmark());
  if (!first.ratio)
    return {Status::finding, with_reasons(fmt::format("NOT ROUNDING, at {}.", gap_text(first)))};
  const std::string size =
      std::isinf(*first.ratio)
          ? "which no rounding mode changes"
          : fmt::format("which is {} times what rounding does there", brief(*first.ratio));
  return {Status::finding,
          with_reasons(fmt::format("NOT ROUNDING. It starts at {}, {}. This is a bug, or an "
                                   "algorithm that depends on the decomposition.",
                                   gap_text(first), size))};
}

Chart::Panel panel_of(const GapCurve& curve, bool is_excess) {
  const Curve::Style style =
      curve.points.size() > 40 ? Curve::Style::line : Curve::Style::line_and_points;
  Curve gap{"gap between the runs", 5, Curve::Style::points};
  Curve yardstick{"what rounding does", 2, style};
  Curve limit{fmt::format("{} times that", kYardsticksAllowed), 2,
              curve.points.size() > 1 ? Curve::Style::dashed : Curve::Style::points};
  Curve marked{is_excess ? "not rounding from here" : "first gap", 0,
               Curve::Style::line_and_points};
  for (const auto& [at, own_gap, own_yardstick] : curve.points) {
    gap.points.push_back({at, own_gap});
    yardstick.points.push_back({at, own_yardstick});
    limit.points.push_back({at, kYardsticksAllowed * own_yardstick});
    if (at == curve.verdict_at && own_gap > 0 && std::isfinite(own_gap))
      marked.points.push_back({at, own_gap});
  }
  std::vector curves{gap, yardstick, limit};
  if (!marked.points.empty()) curves.push_back(marked);
  Axis along{curve.along + ", counted from 0"};
  for (std::size_t i = 0; curve.points.size() < 6 && i < curve.points.size(); ++i)
    along.ticks.emplace_back(curve.points[i][0], counted(curve.points[i][0]));
  return {"", along, {"share of the value", true}, std::move(curves)};
}

void add_place(const char* label, const std::string& place, const CallStack& stack,
               Report& report) {
  report.facts.push_back(
      {label, stack.empty() ? place : place + " in " + short_stacks({stack})[0]});
  if (!stack.empty())
    report.sections.push_back({fmt::format("The stack of {}", place), stack_facts(stack)});
}

}  // namespace

Report report_of(const ExplainResult& result) {
  Report report;
  report.title = result.command.empty() ? joined(result.over, " against ")
                 : result.over.empty()  ? command_text(result.command) + ", from run to run"
                                        : replaced(command_text(result.command), "'{}'", "{}") +
                                             ", for " + joined(result.over, " and ");
  report.verdict = verdict_of(result);
  report.is_verdict_first = true;
  report.data = {{"along", "number", "gap", "yardstick"}};
  Chart chart{report.title, {}};
  for (const GapCurve& curve : result.curves) {
    constexpr std::size_t kFewestPoints = 10;  // a second panel with fewer shows no course
    if (chart.panels.empty() || curve.verdict_at || curve.points.size() >= kFewestPoints)
      chart.panels.push_back(panel_of(curve, result.verdict == Explanation::not_rounding));
    for (const auto& [at, gap, yardstick] : curve.points)
      report.data.push_back({curve.along, fmt::format("{}", at), fmt::format("{}", gap),
                             fmt::format("{}", yardstick)});
  }
  if (!chart.panels.empty()) {
    report.figures.emplace_back(chart);
    report.sections.push_back({"Along the run", {}, {chart}});
  }
  if (const auto& first = result.first) {
    const bool is_excess = result.verdict == Explanation::not_rounding;
    add_place(is_excess ? "where" : "first gap", is_excess ? first->place : gap_text(*first),
              first->stack, report);
  }
  if (!result.last_agreement.empty())
    add_place("last agreed", result.last_agreement, result.last_stack, report);
  for (const SiteSummary& site : result.arrival_sites)
    add_place("arrival at", site.call, site.stack, report);
  if (result.largest_ratio && result.verdict == Explanation::rounding) {
    report.facts.push_back(
        {"largest gap", fmt::format("{} times the yardstick, where {} would be too much",
                                    brief(*result.largest_ratio), kYardsticksAllowed)});
  }
  if (result.obstacle.empty()) {
    report.facts.push_back(
        {"judged",
         fmt::format(
             "{}{}, in {}", counted(result.judged_calls, "reduction"),
             result.compared ? " and " + counted(result.judged_numbers, "output value") : "",
             counted(result.launches, "run"))});
  }
  if (!result.set_aside.empty())
    report.facts.push_back({"not judged", joined(result.set_aside, "; ")});
  describe_comparison(result, report);
  for (const Cause cause : result.causes) {
    if (!result.has_loose_extremes) report.notes.emplace_back(cure_text(cause, result.is_rebuilt));
  }
  if (!result.cure.empty()) report.advice_heading = "The cure:";
  return report;
}

}  // namespace redscope
