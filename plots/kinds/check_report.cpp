#include <fmt/core.h>

#include <cmath>

#include "analysis/compare/baseline.hpp"
#include "plots/kinds/outputs.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kFailuresOnTerminal = 8;

std::string deviation_text(const CheckResult::Deviation& deviation) {
  if (!deviation.gap)
    return fmt::format("{}: expected \"{:.100}\", got \"{:.100}\"", deviation.place,
                       printable(deviation.expected), printable(deviation.got));
  return fmt::format("{}: expected {} ± {}, got {}", deviation.place, deviation.expected,
                     brief(deviation.tolerance), deviation.got);
}

Verdict verdict_of(const CheckResult& result) {
  if (!result.ending.empty())
    return {Status::finding, fmt::format("FAILED: the run ended with {}.", result.ending)};
  if (!result.failures.empty()) {
    return {Status::finding,
            fmt::format("FAILED in {}. The worst is {}.", counted(result.failed, "place"),
                        deviation_text(result.failures[0]))};
  }
  if (!result.without_tolerance.empty()) {
    return {Status::inconclusive, fmt::format("Inconclusive: the baseline has no tolerance for "
                                              "what differs in {}. Leave that out with --ignore.",
                                              some_of(result.without_tolerance))};
  }
  if (result.numbers + result.binary_files == 0)
    return {Status::inconclusive, "Inconclusive: there is no number to judge, or only timings."};
  std::vector<std::string> passed;
  if (result.numbers > 0) passed.push_back(counted(result.numbers, "number") + " within tolerance");
  if (result.binary_files > 0)
    passed.push_back(counted(result.binary_files, "binary file") + " unchanged");
  return {Status::fine, "Passed: " + joined(passed, ", and ") + "."};
}

/// Each place that differs, the worst first, against its tolerance.
Chart shares_chart(const CheckResult& result, const std::string& title) {
  Curve unsized{"failed, with no tolerance (off the scale)", 7, Curve::Style::points, {}, "", 3};
  Curve failed{"failed", 5, Curve::Style::points, {}, "", 8};
  Curve passed{"passed", 2, Curve::Style::points};
  double places = 0;
  double top = 10;
  for (const CheckResult::Deviation& failure : result.failures) {
    const bool has_share = std::isfinite(failure.share());
    Curve& curve = has_share ? failed : unsized;
    if (curve.points.empty()) curve.tag = failure.place;
    curve.points.push_back({++places, failure.share()});
    if (has_share) top = std::max(top, 10 * failure.share());
  }
  for (Curve::Point& point : unsized.points) point.y = top;
  if (result.closest) {
    passed.tag = result.closest->place;
    for (const double share :
         result.passed.empty() ? std::vector{result.closest->share()} : result.passed)
      passed.points.push_back({++places, share});
  }
  const double width = std::max(places + 1, 10.0);
  std::vector<Curve> curves{
      {"tolerance", 0, Curve::Style::dashed, {{0, 1}, {width, 1}}}, unsized, failed, passed};
  std::erase_if(curves, [](const Curve& curve) { return curve.points.empty(); });
  const std::string caption = places > 0 ? ""
                              : verdict_of(result).status == Status::fine
                                  ? "Nothing that is judged differs from the baseline."
                                  : verdict_of(result).text;
  return {
      title,
      {{caption, {"places that differ, the worst first"}, {"gap over tolerance", true}, curves}}};
}

}  // namespace

Report report_of(const CheckResult& result) {
  Report report;
  report.title = fmt::format(
      "{} against {}",
      result.command.empty() ? "The outputs that are there" : command_text(result.command),
      result.baseline);
  report.verdict = verdict_of(result);
  report.is_verdict_first = true;
  report.data = {{"place", "expected", "got", "gap", "tolerance"}};
  report.notes = result.remarks;
  report.figures = {shares_chart(result, report.title)};
  report.figures_on_terminal = false;
  show_errors("its errors", result.errors, report);
  if (!result.ending.empty()) return report;
  report.facts.push_back({"compared", some_of(result.output_names)});
  if (!result.not_compared.empty())
    report.facts.push_back({"not compared", some_of(result.not_compared)});
  report.facts.push_back(
      {"tolerance", fmt::format("{} times each number's spread in the baseline{}", result.margin,
                                result.margin < kWidestMargin
                                    ? fmt::format("; {} if it has few digits", kWidestMargin)
                                    : "")});
  if (result.closest && result.failures.empty())
    report.facts.push_back(
        {"closest", fmt::format("{}, at {} of its tolerance", result.closest->place,
                                percent(result.closest->share()))});
  std::vector<std::string> unjudged;
  if (result.timings > 0) unjudged.push_back(counted(result.timings, "timing"));
  if (result.rare_numbers > 0)
    unjudged.push_back(counted(result.rare_numbers, "number") +
                       " on lines that few of the baseline's runs print");
  if (!unjudged.empty()) report.facts.push_back({"not judged", joined(unjudged, "; ")});
  for (const CheckResult::Deviation& failure : result.failures) {
    report.data.push_back({failure.place, failure.expected, failure.got,
                           failure.gap ? fmt::format("{}", *failure.gap) : "",
                           failure.gap ? fmt::format("{}", failure.tolerance) : ""});
    if (result.failed == 1) continue;
    const bool is_shown = report.data.size() <= kFailuresOnTerminal + 1;
    report.facts.push_back(
        {"failed", deviation_text(failure), is_shown ? Shown::everywhere : Shown::on_page});
  }
  return report;
}

}  // namespace redscope
