#include <fmt/core.h>

#include <algorithm>

#include "analysis/compare/evidence.hpp"
#include "plots/kinds/origin_report.hpp"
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

constexpr std::array<CauseWords, 7> kCauseWords{{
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
    {"the builds' arithmetic",
     "Two builds round alike only with the same compiler, flags and libraries. Save this result "
     "with --json, and test against it with redscope check."},
    {"the clock", "Give the program a fixed seed."},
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

std::string rounding_text(const ExplainResult& result, const char* start) {
  std::vector<std::string> causes;
  for (const Cause cause : result.causes) causes.emplace_back(words_on(cause).cause);
  std::string text =
      fmt::format("{} The gap is no more than rounding does to this program.", start);
  if (!causes.empty()) text += fmt::format(" The cause is {}.", joined(causes, ", and "));
  if (!result.digits) return text;
  return text + (*result.digits == 0
                     ? fmt::format(" Trust no digit of {}.", result.least_steady)
                     : fmt::format(" Trust {}; the least steady is {}.",
                                   counted(*result.digits, "digit"), result.least_steady));
}

/// Such as "1.8e-12 of the value, where rounding makes 4.6e-15".
std::string sizes_text(const Landmark& at) {
  if (std::isinf(*at.gap)) return "which no rounding does";
  std::string gap = fmt::format("a relative gap of {}", brief(*at.gap));
  if (!at.yardstick) return gap;
  return fmt::format("{}, where {} {}", gap,
                     at.ratio ? "rounding makes" : "another rounding mode makes",
                     brief(*at.yardstick));
}

bool has(const ExplainResult& result, Why reason) {
  return std::ranges::count(result.grounds, reason, &Ground::reason) > 0;
}

std::string excess_text(const Landmark& first, bool is_restart) {
  if (!first.ratio) return fmt::format("NOT ROUNDING, at {}.", gap_text(first));
  const std::string size =
      first.gap ? sizes_text(first)
      : std::isinf(*first.ratio)
          ? "which no rounding mode changes"
          : fmt::format("which is {} times what rounding does there", brief(*first.ratio));
  return fmt::format("NOT ROUNDING. It starts at {}, {}.{}", gap_text(first), size,
                     first.is_noise || is_restart
                         ? ""
                         : " This is a bug, or an algorithm that depends on the decomposition.");
}

bool opens_with_origin(const ExplainResult& result) {
  return result.verdict == Explanation::not_rounding && result.trace &&
         !result.trace->origins.empty();
}

/// Whether `first` is more than rounding makes. It need not be, if a trace gave the verdict.
bool is_first_in_excess(const ExplainResult& result) {
  return result.verdict == Explanation::not_rounding &&
         (has(result, Why::beyond_rounding) || !has(result, Why::traced_origin));
}

std::string fault_text(const ExplainResult& result) {
  if (result.trace && opens_with_origin(result))
    return "NOT ROUNDING. " + trace_text(*result.trace);
  return result.first && is_first_in_excess(result)
             ? excess_text(*result.first, has(result, Why::restart))
             : "NOT ROUNDING.";
}

Verdict verdict_of(const ExplainResult& result) {
  const auto with_reasons = [&](std::string text) {
    for (const std::string& reason : result.reasons) text += " " + reason;
    if (result.trace && !opens_with_origin(result)) text += " " + trace_text(*result.trace);
    if (result.trace && result.verdict == Explanation::inconclusive && !result.unsettled.empty())
      text += " It did not follow what is unsettled.";
    return text;
  };
  if (!result.obstacle.empty())
    return {Status::inconclusive, "INCONCLUSIVE: " + result.obstacle + "."};
  switch (result.verdict) {
    case Explanation::same:
      return {Status::fine,
              with_reasons(result.unused.empty() ? "SAME. Nothing that was compared differs."
                                                 : "SAME. No result differs.")};
    case Explanation::rounding:
      return {Status::fine, with_reasons(rounding_text(result, "ROUNDING.")),
              command_text(result.cure)};
    case Explanation::not_rounding:
      return {Status::finding, with_reasons(fault_text(result)),
              result.is_traced ? "" : "redscope compile --trace -- COMPILER ARGUMENTS"};
    case Explanation::inconclusive: break;
  }
  const std::string start =
      result.verdict_on_results == Explanation::same
          ? "SAME in the computed results, but INCONCLUSIVE overall."
      : result.verdict_on_results == Explanation::rounding
          ? rounding_text(result, "ROUNDING in the computed results, but INCONCLUSIVE overall.")
          : "INCONCLUSIVE.";
  std::vector<std::string> words;
  for (const std::string& word : result.suggested) words.push_back(shell_quoted(word));
  return {Status::inconclusive, with_reasons(start), joined(words, " ")};
}

/// All of them on a page, and on a terminal the first `most`.
void list_places(const char* label, const std::vector<Landmark>& places, std::size_t most,
                 Report& report) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Landmark& at = places[i];
    std::string text = gap_text(at) + (at.is_noise ? ", from run to run" : "");
    if (!at.stack.empty()) text += " in " + short_stacks({at.stack})[0];
    report.facts.push_back(
        {i == 0 ? label : "", text, i < most ? Shown::everywhere : Shown::on_page});
  }
  if (places.size() > most)
    report.facts.push_back(
        {"", fmt::format("and {} more", counted(places.size() - most)), Shown::on_terminal});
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
  Axis along{curve.along + (curve.along.starts_with("line") ? "" : ", counted from 0")};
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
      chart.panels.push_back(panel_of(curve, is_first_in_excess(result)));
    for (const auto& [at, gap, yardstick] : curve.points)
      report.data.push_back({curve.along, fmt::format("{}", at), fmt::format("{}", gap),
                             fmt::format("{}", yardstick)});
  }
  // The panel with the deciding value comes first.
  if (chart.panels.size() == 2 && result.curves[1].verdict_at)
    std::swap(chart.panels[0], chart.panels[1]);
  if (result.field && result.field->gap.relative.size() > 1) {
    const FieldMap map = map_of(*result.field);
    report.figures.emplace_back(map);
    report.sections.push_back({map.title, {}, {map}});
  }
  if (!chart.panels.empty()) {
    if (report.figures.empty()) report.figures.emplace_back(chart);
    report.sections.push_back({"Along the run", {}, {chart}});
  }
  if (const auto& first = result.first) {
    const bool is_in_verdict = is_first_in_excess(result) && !opens_with_origin(result);
    const char* const label = is_in_verdict                ? "where"
                              : is_first_in_excess(result) ? "shows at"
                                                           : "first gap";
    add_place(label, is_in_verdict ? first->place : gap_text(*first), first->stack, report);
    if (!is_in_verdict && first->gap > 0) report.facts.push_back({"its size", sizes_text(*first)});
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
  constexpr std::size_t kUnusedOnTerminal = 4;
  const bool is_open = result.verdict == Explanation::inconclusive;
  list_places("unsettled", result.unsettled, is_open ? SIZE_MAX : kUnusedOnTerminal, report);
  list_places("set-up, unused", result.unused, kUnusedOnTerminal, report);
  if (!result.set_aside.empty())
    report.facts.push_back({"not judged", joined(result.set_aside, "; ")});
  describe_comparison(result, report);
  if (result.trace) describe_trace(*result.trace, report);
  for (const Cause cause : result.causes) {
    if (!result.has_loose_extremes && result.verdict != Explanation::inconclusive &&
        !opens_with_origin(result))
      report.notes.emplace_back(cure_text(cause, result.is_rebuilt));
  }
  if (!result.cure.empty()) report.advice_heading = "The cure:";
  for (const std::vector<std::string>& words : result.needed)
    report.to_run.push_back(command_text(words));
  if (!report.to_run.empty())
    report.advice_heading = "Submit these from this folder, in any order:";
  if (joined(report.to_run, " ").find("***") != std::string::npos)
    report.notes.emplace_back("Put the launch line's secrets back in place of ***.");
  if (!result.suggested.empty())
    report.advice_heading = "If these are meant to differ, set them aside with:";
  if (result.verdict == Explanation::not_rounding) {
    report.advice_heading =
        report.verdict.advice.empty()
            ? ""
            : "To have explain name the statement where the runs part, rebuild with:";
  }
  return report;
}

}  // namespace redscope
