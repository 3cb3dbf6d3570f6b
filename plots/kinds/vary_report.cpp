#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/compare/printed_number.hpp"
#include "plots/kinds/outputs.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kRowsOnTerminal = 5;
constexpr std::size_t kRowsOnPage = 200;
constexpr std::size_t kFiguresOnPage = 12;  // each costs two runs of gnuplot

/// Those that vary, the worst first.
template <class Item, class Digits>
std::vector<const Item*> varying(const std::vector<Item>& items, Digits digits) {
  std::vector<const Item*> found;
  for (const Item& item : items) {
    if (item.varies()) found.push_back(&item);
  }
  std::ranges::stable_sort(found, {}, digits);
  return found;
}

using VaryingNumbers = std::vector<const VariedNumber*>;
using VaryingData = std::vector<const VariedData*>;

std::string line_and_index(const VariedNumber& number) {
  return fmt::format("{}:{}", number.line, number.index);
}

std::vector<VariedNumber::Value> values_of(const VariedNumber& number) {
  std::vector<VariedNumber::Value> values = number.values;
  if (values.empty()) values.push_back({"", NAN, 1});
  std::ranges::sort(values, comes_before, &VariedNumber::Value::value);
  return values;
}

Table numbers_table(const Baseline& found, const VaryingNumbers& numbers, std::size_t most,
                    Shown shown) {
  Table table{"Numbers that vary, the worst first",
              {{"number", "digits", "spread", "least", "greatest"}},
              shown};
  for (std::size_t i = 0; i < std::min(most, numbers.size()); ++i) {
    const VariedNumber& number = *numbers[i];
    const auto values = values_of(number);
    const std::string place = found.place_of(number.line);
    table.rows.push_back(
        {line_and_index(number) + (place.starts_with("line ") ? "" : " in " + place),
         std::to_string(number.digits), brief(number.spread), values.front().text,
         values.back().text});
  }
  return table;
}

Table data_table(const VaryingData& items, std::size_t most, Shown shown) {
  Table table{"Variables and files that vary, the worst first",
              {{"variable", "digits", "of largest", "largest gap", "elements that vary"}},
              shown};
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
    const VariedData& data = *items[i];
    const FieldGap& gap = data.gap;
    table.rows.push_back({data.name(), "", "", "", ""});
    table.details.push_back(data.change);
    if (!data.change.empty()) continue;
    table.rows.back() = {data.name(), std::to_string(data.digits()),
                         std::to_string(data.digits_of_largest()), brief(gap.widest.absolute()),
                         counted(gap.differing) + " of " + counted(gap.elements)};
    table.details.back() = fmt::format("worst {}: {} against {}", index_text(gap.worst.index),
                                       gap.worst.reference, gap.worst.value);
    if (gap.widest.index != gap.worst.index)
      table.details.back() += "; largest gap at " + index_text(gap.widest.index);
  }
  return table;
}

Histogram histogram_of(const VariedNumber& number) {
  const double first = printed_value(number.text);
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
                                  line_and_index(number), number.text),
                      FloatType::f64,
                      {"change", "", std::isfinite(first) ? first : 0},
                      false,
                      {orders},
                      "orders"};
  if (std::isfinite(first))
    histogram.series.push_back({"native", 0, Series::Shape::single, {{first, 1}}, "", {}});
  return histogram;
}

void add_figures(const VaryingNumbers& numbers, const VaryingData& data, Report& report) {
  std::vector<std::pair<std::uint32_t, Figure>> figures;  // by digits
  for (std::size_t i = 0; i < std::min(kFiguresOnPage, data.size()); ++i) {
    if (data[i]->gap.absolute.size() > 1) figures.emplace_back(data[i]->digits(), map_of(*data[i]));
  }
  for (std::size_t i = 0; i < std::min(kFiguresOnPage, numbers.size()); ++i)
    figures.emplace_back(numbers[i]->digits, histogram_of(*numbers[i]));
  std::ranges::stable_sort(figures, {}, &decltype(figures)::value_type::first);
  if (!figures.empty()) report.figures.push_back(figures[0].second);
  for (const auto& [digits, figure] : figures)
    report.sections.push_back(
        {std::visit([](const auto& f) { return f.title; }, figure), {}, {figure}});
}

void add_csv(const Baseline& found, Report& report) {
  const auto add = [&](Row row, const Steadiness& steadiness, double spread,
                       const std::string& source) {
    for (const bool flag : {steadiness.is_moved, steadiness.is_noise, steadiness.is_timing})
      row.emplace_back(flag ? "true" : "false");
    row.insert(row.end(), {fmt::format("{}", spread), source});
    report.data.push_back(std::move(row));
  };
  for (const VariedNumber& number : found.numbers) {
    const std::string& source = source_of(found.sources, number.line - 1).name;
    add({std::to_string(number.line), std::to_string(number.index), number.text,
         std::to_string(number.distinct), std::to_string(number.digits)},
        number, number.spread, source == kStdout ? "" : source);
  }
  for (const VariedData& data : found.data) {
    add({"", index_text(data.gap.worst.index), data.variable, "", std::to_string(data.digits())},
        data, data.gap.widest.absolute(), data.file);
  }
}

void note_the_rest(const VaryResult& result, Report& report) {
  std::map<std::string, std::vector<std::string>> orders_by_ending;
  for (const TriedOrder& order : result.orders) {
    if (order.ending.empty()) continue;
    orders_by_ending[order.ending].push_back(
        order.rounding != RoundingMode::nearest ? fmt::format("--rounding {}", name(order.rounding))
        : !order.seed                           ? "native"
                                                : fmt::format("seed {}{}", *order.seed,
                                    order.keeps_one_tree ? " with --one-tree" : ""));
  }
  for (const auto& [ending, orders] : orders_by_ending)
    report.notes.push_back(fmt::format("Runs with {}: {}.", ending, joined(orders, ", ")));
  const Baseline& found = result.found;
  const auto races = [](const ChangingLine& line) { return line.is_swapped && line.is_noise; };
  if (std::ranges::any_of(found.changing_lines, races))
    report.notes.emplace_back(
        "Some lines change places even under one order, as when several ranks print. Their places "
        "are not judged.");
  for (const TextSource& source : found.sources) {
    if (!source.has_decimal_commas || !result.compared || !result.compared->decimal.empty())
      continue;
    report.notes.push_back(fmt::format(
        "Commas in {} were read as decimal marks; --decimal point turns that off.", source.name));
    break;
  }
  if (found.follows_reductions == false) {
    report.notes.emplace_back(
        "What was compared stays the same even if every reduction gives a far other result, so "
        "redscope check will not take it for a baseline.");
  }
  if (!found.kept_files.empty()) {
    const std::string& copy = found.kept_files[0].copy;
    report.notes.push_back(
        fmt::format("For redscope check, keep the folder {} beside the saved result.",
                    copy.substr(0, copy.rfind('/'))));
  }
}

std::size_t rounding_runs(const VaryResult& result) {
  return result.orders.size() - static_cast<std::size_t>(std::ranges::count(
                                    result.orders, RoundingMode::nearest, &TriedOrder::rounding));
}

std::string digits_text(std::uint64_t digits) {
  return digits == 0 ? "no significant digit" : counted(digits, "significant digit");
}

/// On the numbers that order moves, or else on those that change without it.
std::string numbers_sentence(const VaryResult& result, bool are_moved) {
  const Baseline& found = result.found;
  const char* const mover = rounding_runs(result) > 0 ? "Rounding moves" : "Order moves";
  VaryingNumbers numbers = varying(found.numbers, &VariedNumber::digits);
  VaryingData data = varying(found.data, &VariedData::digits);
  std::erase_if(numbers, [&](const VariedNumber* one) { return one->is_moved != are_moved; });
  std::erase_if(data, [&](const VariedData* one) {
    return one->is_moved != are_moved || !one->change.empty();
  });
  std::vector<std::string> counts;
  if (!numbers.empty()) counts.push_back(counted(numbers.size(), "number"));
  if (!data.empty()) counts.push_back(counted(data.size(), "variable"));
  if (counts.empty()) return "";
  const std::string worst =
      data.empty() || (!numbers.empty() && numbers[0]->digits <= data[0]->digits())
          ? fmt::format("{} {} {}, has {} (spread {})", numbers[0]->text,
                        found.place_of(numbers[0]->line).starts_with("line ") ? "on" : "at",
                        found.place_of(numbers[0]->line), digits_text(numbers[0]->digits),
                        brief(numbers[0]->spread))
          : fmt::format("{}, has {} (off by {})", element_name(*data[0], data[0]->gap.worst),
                        digits_text(data[0]->digits()), brief(data[0]->gap.worst.absolute()));
  return fmt::format("{} {}; the worst, {}.",
                     are_moved ? mover : "Even under one order, runs differ in",
                     joined(counts, " and "), worst);
}

/// Changes that no count of digits excuses.
std::vector<std::string> sentences_on_words(const Baseline& found) {
  std::vector<std::string> sentences;
  const auto add_line = [&](bool is_swapped, bool is_noise, const char* start) {
    const auto line = std::ranges::find_if(found.changing_lines, [&](const ChangingLine& one) {
      return one.is_swapped == is_swapped && one.is_noise == is_noise;
    });
    if (line != found.changing_lines.end())
      sentences.push_back(fmt::format("{}, such as \"{:.200}\".", start,
                                      printable(replaced(line->text, "\t", " "))));
  };
  add_line(false, false, "Order changes which lines are printed");
  add_line(true, false, "Order makes lines change places");
  add_line(false, true, "Even under one order, runs print different lines");
  const auto changed = std::ranges::find_if(
      found.data, [](const VariedData& one) { return one.varies() && !one.change.empty(); });
  if (changed != found.data.end()) {
    sentences.push_back(fmt::format("{}, {} is {}.",
                                    changed->is_noise ? "Even under one order" : "With the order",
                                    changed->name(), changed->change));
  }
  return sentences;
}

Verdict verdict_of(const VaryResult& result) {
  const auto inconclusive = [](const std::string& cause) {
    return Verdict{Status::inconclusive, "Inconclusive: " + cause + "."};
  };
  if (!result.obstacle.empty()) return inconclusive(result.obstacle);
  const std::string orders = counted(result.orders.size(), "order");
  std::vector<std::string> sentences;
  const auto failures =
      std::ranges::count_if(result.orders, [](const TriedOrder& o) { return !o.ending.empty(); });
  if (failures > 0) sentences.push_back(fmt::format("{} of {} failed.", counted(failures), orders));
  if (result.is_ending_noise || (result.is_ending_moved && failures == 0))
    sentences.emplace_back("Runs under one order ended in different ways.");
  const std::vector<std::string> on_words = sentences_on_words(result.found);
  const std::optional<std::uint64_t> digits = result.digits();
  const bool is_finding = !sentences.empty() || !on_words.empty() ||
                          (digits && *digits < result.min_digits.value_or(UINT64_MAX));
  for (const bool are_moved : {true, false}) {
    if (std::string text = numbers_sentence(result, are_moved); !text.empty())
      sentences.push_back(std::move(text));
  }
  sentences.insert(sentences.end(), on_words.begin(), on_words.end());
  if (is_finding) return {Status::finding, joined(sentences, " ")};

  const std::string good_news = digits              ? fmt::format("Every number kept {} in {}",
                                                                  counted(*result.min_digits, "digit"), orders)
                                : result.is_by_test ? "The test passed in " + orders
                                                    : "No number moved in " + orders;
  if (result.is_blind) return inconclusive("the output has no number to judge, or only timings");
  if (result.has_own_rounding)
    return inconclusive("the program sets its own rounding mode. " + good_news);
  if (result.is_interrupted) return inconclusive("interrupted. " + good_news);
  if (can_any_round(result.uncovered)) {
    return inconclusive(fmt::format("the order of {} could not be changed. Apart from that: {}",
                                    uncovered_text(result.uncovered), good_news));
  }
  sentences.insert(sentences.begin(), good_news + ", which is evidence and no proof.");
  return {Status::fine, joined(sentences, " ")};
}

}  // namespace

Report report_of(const VaryResult& result) {
  const Baseline& found = result.found;
  Report report;
  report.title = "Orders of reduction in " + command_text(result.command);
  report.data = {{"line", "index", "text", "distinct", "digits", "moved", "noise", "timing",
                  "spread", "file"}};
  report.verdict = verdict_of(result);
  report.is_verdict_first = true;
  if (result.obstacle.empty()) {
    report.facts.push_back(
        {"orders",
         fmt::format("the library's own and {} of {}{}, at {}; {} in all{}",
                     result.orders.size() - 1 - rounding_runs(result), result.reducer,
                     rounding_runs(result) > 0 ? ", and three other rounding modes" : "",
                     counted(result.covered_calls, "call"), counted(result.launches, "run"),
                     result.is_interrupted ? ", when it was interrupted" : "")});
  }
  describe_comparison(result, report);
  const VaryingNumbers numbers = varying(found.numbers, &VariedNumber::digits);
  const VaryingData data = varying(found.data, &VariedData::digits);
  if (std::ranges::any_of(numbers, &VariedNumber::is_moved))
    report.facts.push_back({"^", "digits that move with the order", Shown::on_terminal});
  if (!std::ranges::all_of(numbers, &VariedNumber::is_moved))
    report.facts.push_back({"?",
                            "digits that change even under one order; if such a number is a "
                            "process id or the like, leave it out with --ignore"});
  const auto timings = std::ranges::count_if(found.numbers, &Steadiness::is_timing) +
                       std::ranges::count_if(found.data, &Steadiness::is_timing);
  if (timings > 0)
    report.facts.push_back(
        {"~", counted(timings, "number") + " that the clock alone changes: not judged"});
  report.listing = listing_of(found);
  for (const auto& [most, shown] :
       {std::pair(kRowsOnTerminal, Shown::on_terminal), std::pair(kRowsOnPage, Shown::on_page)}) {
    if (!numbers.empty()) report.tables.push_back(numbers_table(found, numbers, most, shown));
    if (!data.empty()) report.tables.push_back(data_table(data, most, shown));
  }
  add_figures(numbers, data, report);
  add_csv(found, report);
  note_the_rest(result, report);
  return report;
}

}  // namespace redscope
