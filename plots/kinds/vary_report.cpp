#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/compare/printout.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kLinesOnTerminal = 12;
constexpr std::size_t kNumbersOnTerminal = 5;
constexpr std::size_t kNumbersOnPage = 200;
constexpr std::size_t kHistogramsOnPage = 12;

std::string line_and_index(const VariedNumber& number) {
  return std::to_string(number.line) + ":" + std::to_string(number.index);
}

/// The number's digits that order moves, or all of it if it is noise.
std::string marks_of(const VariedNumber& number) {
  const std::string& text = number.text;
  std::string marks(text.size(), number.is_noise ? '~' : ' ');
  if (!number.is_moved) return marks;
  const std::vector<std::size_t> places = significant_places(text);
  for (auto i = number.digits; i < places.size(); ++i) marks[places[i]] = '^';
  if (places.empty()) marks.assign(text.size(), '^');
  if (!marks.empty() && marks.find('^') == std::string::npos) marks[places.back()] = '^';
  return marks;
}

std::string shown_text(const std::string& raw) { return printable(replaced(raw, "\t", "    ")); }

std::vector<ListedLine> listing_of(const VaryResult& result) {
  const std::vector<std::string>& output = result.output;
  std::vector<ListedLine> lines;
  for (const std::string& line : output)
    lines.push_back({std::to_string(lines.size() + 1), shown_text(line), ""});
  for (const VariedNumber& number : result.numbers) {
    if (!number.is_moved && !number.is_noise) continue;
    const std::size_t line = number.line - 1;
    const std::string before = output[line].substr(0, number.column);
    lines[line].marks.resize(text_width(shown_text(before)), ' ');
    lines[line].marks += marks_of(number);
  }
  for (const ChangingLine& changing : result.changing_lines) {
    if (!changing.line) continue;
    ListedLine& line = lines[*changing.line - 1];
    line.marks.assign(text_width(line.text), changing.is_noise ? '~' : '^');
  }
  // Of a long output, a terminal gets the last lines that move, since results tend to come last.
  std::size_t room = kLinesOnTerminal;
  for (std::size_t line = lines.size(); lines.size() > kLinesOnTerminal && line-- > 0;) {
    const bool is_shown = room > 0 && lines[line].marks.find('^') != std::string::npos;
    is_shown ? void(--room) : void(lines[line].shown = Shown::on_page);
  }
  return lines;
}

std::vector<VariedNumber::Value> values_of(const VariedNumber& number) {
  auto values = number.values;
  std::ranges::sort(values, comes_before,
                    [](const VariedNumber::Value& value) { return value.value; });
  return values;
}

Table numbers_table(const std::vector<VariedNumber>& moved, std::size_t most, Shown shown) {
  Table table{"Numbers that order moves, the worst first",
              {{"number", "digits", "distinct", "least", "greatest"}},
              shown};
  for (std::size_t i = 0; i < std::min(most, moved.size()); ++i) {
    const auto values = values_of(moved[i]);
    table.rows.push_back({line_and_index(moved[i]), std::to_string(moved[i].digits),
                          std::to_string(moved[i].distinct), values.front().text,
                          values.back().text});
  }
  return table;
}

Histogram histogram_of(const VariedNumber& number) {
  const std::string& text = number.text;
  const double first = printed_value(text);
  Series orders;
  orders.name = "orders";
  orders.colour = 2;
  Wide total = 0;
  for (const VariedNumber::Value& value : values_of(number)) {
    total += value.count;
    if (std::isfinite(value.value))
      orders.outcomes.push_back({value.value, static_cast<Wide>(value.count)});
  }
  for (Portion& outcome : orders.outcomes) outcome.share /= total;
  Histogram histogram{fmt::format("Number {}, which is {} in the library's own order",
                                  line_and_index(number), text),
                      FloatType::f64,
                      {"change", "", std::isfinite(first) ? first : 0},
                      false,
                      {orders},
                      "orders"};
  if (std::isfinite(first))
    histogram.series.push_back({"native", 0, Series::Shape::single, {{first, 1}}, "", {}});
  return histogram;
}

void note_endings(const VaryResult& result, Report& report) {
  std::map<std::string, std::vector<std::string>> orders_by_ending;
  for (const TriedOrder& order : result.orders) {
    if (order.ending.empty()) continue;
    orders_by_ending[order.ending].push_back(order.seed ? "seed " + std::to_string(*order.seed)
                                                        : "native");
  }
  for (const auto& [ending, orders] : orders_by_ending) {
    report.notes.push_back(fmt::format("Runs with {}: {}.", ending, joined(orders, ", ")));
  }
  if (result.is_ending_noise)
    report.notes.emplace_back("Runs under one order ended in different ways.");
  if (result.is_interrupted)
    report.notes.emplace_back("Interrupted: these are the orders that had finished.");
}

void note_lines(const VaryResult& result, Report& report) {
  std::vector<std::string> changing;
  Wide noisy = 0;
  for (const ChangingLine& line : result.changing_lines) {
    line.is_noise ? void(++noisy) : changing.push_back(shown_text(line.text));
  }
  if (!changing.empty()) {
    report.notes.push_back(
        fmt::format("Only some orders print {}, such as \"{:.200}\".",
                    counted(static_cast<Wide>(changing.size()), "kind") + " of line", changing[0]));
  }
  if (noisy > 0)
    report.notes.push_back(
        fmt::format("The words of {} differ even under one order, so that is not judged.",
                    counted(noisy, "line")));
}

/// The worst first.
std::vector<VariedNumber> moved_numbers(const VaryResult& result) {
  std::vector<VariedNumber> moved;
  std::ranges::copy_if(result.numbers, std::back_inserter(moved), &VariedNumber::is_moved);
  std::ranges::stable_sort(moved, {}, &VariedNumber::digits);
  return moved;
}

Verdict verdict_of(const VaryResult& result) {
  if (!result.obstacle.empty())
    return {Status::inconclusive, "Inconclusive: " + result.obstacle + "."};
  const auto failures =
      std::ranges::count_if(result.orders, [](const TriedOrder& o) { return !o.ending.empty(); });
  const bool is_too_far =
      result.min_digits ? result.digits && result.digits < result.min_digits : result.has_moved;
  Verdict verdict{failures > 0 || result.is_ending_noise || is_too_far ? Status::finding
                  : result.is_interrupted || result.is_blind           ? Status::inconclusive
                                                                       : Status::fine};
  const std::string orders = counted(result.orders.size(), "order");
  if (failures > 0) verdict.text = fmt::format("{} of {} failed. ", counted(failures), orders);
  if (const std::vector<VariedNumber> moved = moved_numbers(result); !moved.empty()) {
    const auto digits = moved[0].digits;
    verdict.text +=
        fmt::format("Order moves {}; the worst, {} on line {}, has {}.",
                    counted(moved.size(), "number"), moved[0].text, moved[0].line,
                    digits == 0 ? "no significant digit" : counted(digits, "significant digit"));
  } else if (failures == 0 && result.has_moved) {
    verdict.text = "Order changes which lines are printed.";
  } else if (failures == 0 && result.is_blind) {
    verdict.text = "Inconclusive: the output has no number that repeats under one order.";
  } else if (failures == 0) {
    verdict.text =
        fmt::format("{} in {}, which is evidence and no proof{}.",
                    result.is_by_test ? "The test passed" : "No number moved", orders,
                    can_any_round(result.uncovered) ? "; some reductions were not covered" : "");
  }
  return verdict;
}

}  // namespace

Report report_of(const VaryResult& result) {
  Report report;
  report.title = "Orders of reduction in " + command_text(result.command);
  report.data = {{"line", "index", "text", "distinct", "digits", "moved", "noise"}};
  report.verdict = verdict_of(result);
  if (!result.obstacle.empty()) {
    note_uncovered(result.uncovered, report);
    return report;
  }
  const std::vector<VariedNumber> moved = moved_numbers(result);
  Wide noisy = 0;
  for (const VariedNumber& number : result.numbers) {
    if (number.is_noise) ++noisy;
    report.data.push_back({std::to_string(number.line), std::to_string(number.index), number.text,
                           std::to_string(number.distinct), std::to_string(number.digits),
                           fmt::format("{}", number.is_moved), fmt::format("{}", number.is_noise)});
  }
  report.facts.push_back({"orders", fmt::format("the library's own and {} of {}, at {}; {} in all",
                                                result.orders.size() - 1, result.reducer,
                                                counted(result.covered_calls, "call"),
                                                counted(result.launches, "run"))});
  note_uncovered(result.uncovered, report);
  report.listing = listing_of(result);
  if (!moved.empty()) {
    report.facts.push_back({"^", "digits that move with the order", Shown::on_terminal});
    report.tables = {numbers_table(moved, kNumbersOnTerminal, Shown::on_terminal),
                     numbers_table(moved, kNumbersOnPage, Shown::on_page)};
    report.figures.emplace_back(histogram_of(moved[0]));
  }
  if (noisy > 0) {
    report.facts.push_back({"~", counted(noisy, "number") +
                                     ", such as times, differed even under one order: not judged"});
  }
  for (std::size_t i = 0; i < std::min(kHistogramsOnPage, moved.size()); ++i) {
    const Histogram histogram = histogram_of(moved[i]);
    report.sections.push_back({histogram.title, {}, {histogram}});
  }
  note_lines(result, report);
  note_endings(result, report);
  return report;
}

}  // namespace redscope
