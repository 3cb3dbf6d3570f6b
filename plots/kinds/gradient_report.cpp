#include "plots/kinds/gradient_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/error_bars.hpp"
#include "plots/kinds/arithmetic_words.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

using Damage = GradientResult::Damage;

constexpr PerWidening<std::size_t> kWideningColours{{5, 4, 2}};
constexpr PerWidening<std::size_t> kWideningMarks{{0, 3, 2}};

std::vector<Widening> widenings_of(const GradientResult& result) {
  if (!result.widens()) return {Widening::none};
  return {Widening::none, Widening::local, Widening::wire};
}

std::string widening_name(const GradientResult& result, Widening widening) {
  if (widening == Widening::none) return std::string(name(result.input.type));
  return fmt::format("{} {}", name(result.accumulator),
                     widening == Widening::local ? "locally" : "throughout");
}

Table damage_table(const GradientResult& result) {
  Table table{"Relative error of the whole vector, and elements lost", {{"error (lost)"}}};
  const auto cell = [](const Damage& damage) {
    return fmt::format("{} ({})", brief(damage.norm), counted(damage.lost));
  };
  const std::vector<Widening> widenings = widenings_of(result);
  for (const Widening widening : widenings)
    table.rows[0].push_back(widening_name(result, widening));
  for (const auto& [algorithm, damage] : result.algorithms) {
    Row& row = table.rows.emplace_back(Row{algorithm});
    for (const Widening widening : widenings) row.push_back(cell(damage[widening]));
  }
  table.rows.emplace_back(Row{"exact, rounded once", cell(result.rounded_once)})
      .resize(1 + widenings.size());
  return table;
}

Table worst_elements_table(const GradientResult& result) {
  Table table{"The worst elements, and their relative errors",
              {{"element", "condition", "exact", "worst under", "gives", "error"}}};
  if (result.widens()) table.rows[0].push_back(fmt::format("in {}", name(result.accumulator)));
  for (const GradientResult::Element& element : result.worst) {
    const auto& [algorithm, value, error] = element.worst();
    if (error[Widening::none] == 0) break;
    Row& row = table.rows.emplace_back(
        Row{std::to_string(element.index), brief(element.condition), brief(element.exact),
            algorithm, brief(value[Widening::none]), brief(error[Widening::none])});
    if (result.widens()) row.push_back(brief(error[Widening::wire]));
  }
  return table;
}

Curve widening_curve(const GradientResult& result, Widening widening) {
  return {.name = widening_name(result, widening),
          .colour = kWideningColours[widening],
          .style = Curve::Style::points,
          .mark = kWideningMarks[widening]};
}

/// Says how many errors of each curve a logarithmic axis cannot show.
std::string hidden_points(const Chart::Panel& panel, double Curve::Point::*error) {
  std::vector<std::string> parts;
  for (const Curve& curve : panel.curves) {
    const auto exact = std::ranges::count(curve.points, 0, error);
    const auto infinite = std::ranges::count_if(
        curve.points, [](double x) { return std::isinf(x); }, error);
    if (exact > 0) parts.push_back(fmt::format("{} exact in {}", exact, curve.name));
    if (infinite > 0) parts.push_back(fmt::format("{} infinite in {}", infinite, curve.name));
  }
  return parts.empty() ? "" : "; not shown: " + joined(parts, ", ");
}

Chart::Panel elements_panel(const GradientResult& result) {
  Chart::Panel panel{
      "", {"condition number of the element, Σ|x| / |Σx|", true}, {"largest relative error", true}};
  Curve narrow = widening_curve(result, Widening::none);
  Curve wide = widening_curve(result, Widening::wire);
  for (const auto& dot : result.others) {
    narrow.points.push_back({dot.condition, dot.narrow});
    wide.points.push_back({dot.condition, dot.wide});
  }
  for (const GradientResult::Element& element : result.worst) {
    if (result.is_among_others(element.index)) continue;
    const Curve::Point point{element.condition, element.worst().error[Widening::none]};
    narrow.points.push_back(point);
    double widened = 0;
    for (const auto& sums : element.sums) widened = std::max(widened, sums.error[Widening::wire]);
    wide.points.push_back({element.condition, widened});
  }
  panel.curves.push_back(narrow);
  if (result.widens()) panel.curves.push_back(wide);
  const std::size_t drawn = narrow.points.size();
  panel.caption =
      drawn == result.finished - result.left_out
          ? "All " + counted(drawn, "element")
          : fmt::format("The worst {}, and {} more evenly spaced", counted(result.worst.size()),
                        counted(drawn - result.worst.size()));
  panel.caption += hidden_points(panel, &Curve::Point::y);
  double widest = 1;
  for (const Curve::Point& point : narrow.points)
    widest = std::isfinite(point.x) ? std::max(widest, point.x) : widest;
  if (result.lost > 0)
    panel.curves.push_back({"lost above this",
                            0,
                            Curve::Style::dashed,
                            {{1, result.lost_above}, {widest, result.lost_above}}});
  return panel;
}

Chart::Panel algorithms_panel(const GradientResult& result) {
  Chart::Panel panel{
      "All elements", {"relative error of the whole vector, in the 2-norm", true}, {}};
  for (const Widening widening : widenings_of(result))
    panel.curves.push_back(widening_curve(result, widening));
  for (const auto& [algorithm, damage] : result.algorithms) {
    const double y = error_bars::add_row(panel, algorithm);
    for (std::size_t i = 0; i < panel.curves.size(); ++i)
      panel.curves[i].points.push_back({damage.values[i].norm, y});
  }
  panel.curves[0].points.push_back(
      {result.rounded_once.norm, error_bars::add_row(panel, "exact, rounded once")});
  panel.caption += hidden_points(panel, &Curve::Point::x);
  return panel;
}

std::vector<Row> gradient_rows(const GradientResult& result) {
  std::vector<Row> rows{
      {"element", "condition", "exact", "algorithm", "accumulation", "value", "relative_error"}};
  const auto text = [](double number) { return fmt::format("{}", number); };
  for (const GradientResult::Element& element : result.worst) {
    for (const auto& [algorithm, value, error] : element.sums) {
      for (const Widening widening : widenings_of(result)) {
        rows.push_back({std::to_string(element.index), text(element.condition), text(element.exact),
                        algorithm, std::string(name(widening)), text(value[widening]),
                        text(error[widening])});
      }
    }
  }
  return rows;
}

/// "3 to 7" over the algorithms.
template <class Member, class Format>
std::string over_algorithms(const GradientResult& result, Widening widening, Member Damage::*member,
                            Format format) {
  const auto of = [&](const GradientResult::Algorithm& one) {
    return one.damage[widening].*member;
  };
  const auto [least, most] = std::ranges::minmax_element(result.algorithms, {}, of);
  const std::string low = format(of(*least));
  const std::string high = format(of(*most));
  return low == high ? low : low + " to " + high;
}

std::string counts_of(const GradientResult& result, Widening widening,
                      std::uint64_t Damage::*member) {
  return over_algorithms(result, widening, member,
                         [](std::uint64_t count) { return counted(count); });
}

std::string widening_sentence(const GradientResult& result) {
  const auto outcome = [&](Widening widening) {
    return fmt::format("{} (error {})", counts_of(result, widening, &Damage::lost),
                       over_algorithms(result, widening, &Damage::norm, brief));
  };
  const std::string narrow =
      fmt::format("An algorithm loses {} in {}", outcome(Widening::none), name(result.input.type));
  if (!result.widens()) return narrow + ".";
  return fmt::format("{}, {} with {}, and {} with {}.", narrow, outcome(Widening::local),
                     widening_name(result, Widening::local), outcome(Widening::wire),
                     widening_name(result, Widening::wire));
}

}  // namespace

Verdict verdict_of(const GradientResult& result) {
  std::vector<std::string> sentences;
  if (result.interrupted)
    sentences.push_back(fmt::format("Ctrl-C stopped the run after the first {}.",
                                    counted(result.finished, "element")));
  if (result.left_out > 0) {
    sentences.push_back(fmt::format(
        "{} had to be left out, for a value that is not finite in {} or a sum beyond f64.",
        counted(result.left_out, "element"), name(result.input.type)));
  }
  sentences.push_back(fmt::format("{} of {} lose over half their digits under some algorithm.",
                                  counted(result.lost),
                                  counted(result.finished - result.left_out, "element")));
  sentences.push_back(widening_sentence(result));
  if (result.input_rounding && result.input_rounding->lost > result.lost) {
    sentences.push_back(
        fmt::format("But rounding the input to {} had already lost {}, which no accumulator mends.",
                    name(result.input.type), counted(result.input_rounding->lost)));
  }
  return {result.interrupted || result.left_out > 0 ? Status::inconclusive : Status::fine,
          joined(sentences, " ")};
}

Report report_of(const GradientResult& result) {
  const GradientResult::Input& input = result.input;
  Report report;
  report.title =
      fmt::format("Allreduce of {} over {}, from {}{}",
                  counted(input.parameters, fmt::format("{} parameter", name(input.type))),
                  counted(input.workers, "worker"), input.source, with_rounding(result.rounding));
  report.notes = result.notes;
  report.verdict = verdict_of(result);
  if (!input.rows.empty()) report.facts.push_back({"rows", input.rows + "; elements count from 0"});
  report.facts.push_back(
      {"error", "relative to the exact sum; of the whole vector, in the 2-norm"});
  report.facts.push_back(
      {"lost", fmt::format("elements whose error is above {}: half of {}'s digits",
                           brief(result.lost_above), name(input.type))});
  if (const auto& rounding = result.input_rounding) {
    report.facts.push_back(
        {"input", fmt::format("rounding it to {} had already cost an error of {} ({} lost)",
                              name(input.type), brief(rounding->norm), counted(rounding->lost))});
  }
  for (const auto& [label, member] :
       {std::pair("wrong sign", &Damage::wrong_sign), {"overflow", &Damage::not_finite}}) {
    if (const std::string counts = counts_of(result, Widening::none, member); counts != "0")
      report.facts.push_back(
          {label, fmt::format("{} of the elements in {}, by algorithm", counts, name(input.type))});
  }
  report.tables = {damage_table(result)};
  if (Table worst = worst_elements_table(result); worst.rows.size() > 1)
    report.tables.push_back(std::move(worst));
  report.figures.emplace_back(
      Chart{report.title, {elements_panel(result), algorithms_panel(result)}});
  report.data = gradient_rows(result);
  return report;
}

}  // namespace redscope
