#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/compare/printout.hpp"
#include "plots/legacy/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kLinesOnTerminal = 12;
constexpr std::size_t kNumbersOnTerminal = 5;
constexpr std::size_t kNumbersOnPage = 200;
constexpr std::size_t kHistogramsOnPage = 12;

std::string line_and_index(const Field& number) {
  return number["line"].count_digits() + ":" + number["index"].count_digits();
}

/// The number's digits that order moves, or all of it if it is noise.
std::string marks_of(const Field& number) {
  const std::string text = number["text"].text();
  std::string marks(text.size(), number["noise"].is_true() ? '~' : ' ');
  if (!number["moved"].is_true()) return marks;
  const std::vector<std::size_t> places = significant_places(text);
  for (auto i = static_cast<std::size_t>(number["digits"].count()); i < places.size(); ++i)
    marks[places[i]] = '^';
  if (places.empty()) marks.assign(text.size(), '^');
  if (!marks.empty() && marks.find('^') == std::string::npos) marks[places.back()] = '^';
  return marks;
}

std::string shown_text(const std::string& raw) { return printable(replaced(raw, "\t", "    ")); }

std::vector<ListedLine> listing_of(const Field& document) {
  const std::vector<Field> output = document["output"].items();
  std::vector<ListedLine> lines;
  for (const Field& line : output)
    lines.push_back({std::to_string(lines.size() + 1), shown_text(line.raw_text()), ""});
  const auto line_of = [&](const Field& entry) {
    const Wide line = entry["line"].count();
    if (line < 1 || line > static_cast<Wide>(lines.size()))
      entry["line"].refuse("a line of the output");
    return static_cast<std::size_t>(line) - 1;
  };
  for (const Field& number : document["numbers"].items()) {
    if (!number["moved"].is_true() && !number["noise"].is_true()) continue;
    const std::size_t line = line_of(number);
    const std::string before =
        output[line].raw_text().substr(0, static_cast<std::size_t>(number["column"].count()));
    lines[line].marks.resize(text_width(shown_text(before)), ' ');
    lines[line].marks += marks_of(number);
  }
  for (const Field& changing : document["changing_lines"].items()) {
    if (!changing["line"]) continue;
    ListedLine& line = lines[line_of(changing)];
    line.marks.assign(text_width(line.text), changing["noise"].is_true() ? '~' : '^');
  }
  // Of a long output, a terminal gets the last lines that move, since results tend to come last.
  std::size_t room = kLinesOnTerminal;
  for (std::size_t line = lines.size(); lines.size() > kLinesOnTerminal && line-- > 0;) {
    const bool is_shown = room > 0 && lines[line].marks.find('^') != std::string::npos;
    is_shown ? void(--room) : void(lines[line].shown = Shown::on_page);
  }
  return lines;
}

std::vector<Field> values_of(const Field& number) {
  std::vector<Field> values = number["values"].items();
  if (values.empty()) number["values"].refuse("a list of at least one value");
  std::ranges::sort(values, comes_before,
                    [](const Field& value) { return value["value"].number(); });
  return values;
}

Table numbers_table(const std::vector<Field>& moved, std::size_t most, Shown shown) {
  Table table{"Numbers that order moves, the worst first",
              {{"number", "digits", "distinct", "least", "greatest"}},
              shown};
  for (std::size_t i = 0; i < std::min(most, moved.size()); ++i) {
    const std::vector<Field> values = values_of(moved[i]);
    table.rows.push_back({line_and_index(moved[i]), moved[i]["digits"].count_digits(),
                          moved[i]["distinct"].count_digits(), values.front()["text"].text(),
                          values.back()["text"].text()});
  }
  return table;
}

Histogram histogram_of(const Field& number) {
  const std::string text = number["text"].text();
  const double first = printed_value(text);
  Series orders;
  orders.name = "orders";
  orders.colour = 2;
  Wide total = 0;
  for (const Field& value : values_of(number)) {
    total += value["count"].count();
    if (std::isfinite(value["value"].number()))
      orders.outcomes.push_back({value["value"].number(), value["count"].count()});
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

/// Returns how many orders failed.
Wide note_endings(const Field& document, Report& report) {
  std::map<std::string, std::vector<std::string>> orders_by_ending;
  Wide failures = 0;
  for (const Field& order : document["orders"].items()) {
    if (order["ending"].text().empty()) continue;
    ++failures;
    orders_by_ending[order["ending"].text()].push_back(
        order["seed"] ? "seed " + order["seed"].count_digits() : "native");
  }
  for (const auto& [ending, orders] : orders_by_ending) {
    report.notes.push_back(fmt::format("Runs with {}: {}.", ending, joined(orders, ", ")));
  }
  if (document["ending"]["noise"].is_true())
    report.notes.emplace_back("Runs under one order ended in different ways.");
  if (document["interrupted"].is_true())
    report.notes.emplace_back("Interrupted: these are the orders that had finished.");
  return failures;
}

void note_lines(const Field& document, Report& report) {
  std::vector<std::string> changing;
  Wide noisy = 0;
  for (const Field& line : document["changing_lines"].items()) {
    line["noise"].is_true() ? void(++noisy)
                            : changing.push_back(shown_text(line["text"].raw_text()));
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

std::string verdict_on(const Field& document, const std::vector<Field>& moved, Wide failures,
                       bool has_gaps) {
  const auto orders = static_cast<Wide>(document["orders"].items().size());
  std::string verdict;
  if (failures > 0)
    verdict = fmt::format("{} of {} failed. ", counted(failures), counted(orders, "order"));
  if (!moved.empty()) {
    const Wide digits = moved[0]["digits"].count();
    return verdict +
           fmt::format("Order moves {}; the worst, {} on line {}, has {}.",
                       counted(static_cast<Wide>(moved.size()), "number"), moved[0]["text"].text(),
                       moved[0]["line"].count_digits(),
                       digits == 0 ? "no significant digit" : counted(digits, "significant digit"));
  }
  if (failures > 0) return verdict;
  if (document["moved"].is_true()) return "Order changes which lines are printed.";
  if (document["blind"].is_true())
    return "Inconclusive: the output has no number that repeats under one order.";
  return fmt::format("{} in {}, which is evidence and no proof{}.",
                     document["by_test"].is_true() ? "The test passed" : "No number moved",
                     counted(orders, "order"),
                     has_gaps ? "; some reductions were not covered" : "");
}

}  // namespace

Report vary_report(const Field& document) {
  Report report;
  report.title = "Orders of reduction in " + command_text(document["command"]);
  report.data = {{"line", "index", "text", "distinct", "digits", "moved", "noise"}};
  if (const Field obstacle = document["obstacle"]) {
    note_gaps(document, report);
    report.verdict.text = "Inconclusive: " + obstacle.text() + ".";
    return report;
  }
  std::vector<Field> moved;
  Wide noisy = 0;
  for (const Field& number : document["numbers"].items()) {
    if (number["moved"].is_true()) moved.push_back(number);
    if (number["noise"].is_true()) ++noisy;
    report.data.push_back({number["line"].count_digits(), number["index"].count_digits(),
                           number["text"].text(), number["distinct"].count_digits(),
                           number["digits"].count_digits(), number["moved"].json_text(),
                           number["noise"].json_text()});
  }
  std::ranges::stable_sort(moved, {}, [](const Field& number) { return number["digits"].count(); });
  report.facts.push_back(
      {"orders", fmt::format("the library's own and {} of {}, at {}; {} in all",
                             document["orders"].items().size() - 1, document["reducer"].text(),
                             counted(document["covered"]["calls"].count(), "call"),
                             counted(document["launches"].count(), "run"))});
  const bool has_gaps = note_gaps(document, report);
  report.listing = listing_of(document);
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
  note_lines(document, report);
  report.verdict.text = verdict_on(document, moved, note_endings(document, report), has_gaps);
  return report;
}

}  // namespace redscope
