#include "analysis/compare/vary_result.hpp"

#include "analysis/compare/variation.hpp"

namespace redscope {
namespace {

/// Past this many, only the numbers that vary are listed, to keep the document small.
constexpr std::size_t kMostSteadyNumbers = 20'000;

VariedNumber varied_number(const Variation& variation, Spot spot, bool is_moved) {
  const PrintedLine& line = variation.reference()[spot.line];
  const std::vector<std::string> values = variation.values_at(spot);
  std::map<std::string, std::size_t> counts;
  for (const std::string& value : values) ++counts[value];
  VariedNumber number{spot.line + 1,
                      spot.index + 1,
                      line.numbers[spot.index].column,
                      line.number(spot.index),
                      counts.size(),
                      static_cast<std::uint64_t>(common_digits(values)),
                      is_moved,
                      variation.is_noise(spot)};
  if (!is_moved) return number;
  for (const auto& [text, count] : counts)
    number.values.push_back({text, printed_value(text), count});
  return number;
}

}  // namespace

void VaryResult::add(const Variation& variation) {
  const std::set<Spot> moved = variation.moved();
  for (std::size_t line = 0; line < variation.reference().size(); ++line) {
    const PrintedLine& printed = variation.reference()[line];
    output.push_back(printed.text);
    if (const Spot whole{Spot::Kind::missing_line, line};
        variation.is_noise(whole) && variation.is_in_focus(whole)) {
      changing_lines.push_back({line + 1, printed.text, true});
    }
    for (std::size_t index = 0; index < printed.numbers.size(); ++index) {
      const Spot spot{Spot::Kind::number, line, index};
      const bool varies = moved.contains(spot) || variation.is_noise(spot);
      if (!variation.is_in_focus(spot) || (!varies && numbers.size() >= kMostSteadyNumbers))
        continue;
      const auto& number =
          numbers.emplace_back(varied_number(variation, spot, moved.contains(spot)));
      if (number.is_moved) digits = std::min(digits.value_or(number.digits), number.digits);
    }
  }
  for (const Spot& spot : moved) {
    if (spot.kind == Spot::Kind::missing_line)
      changing_lines.push_back({spot.line + 1, variation.reference()[spot.line].text});
    if (spot.kind == Spot::Kind::extra_line)
      changing_lines.push_back({std::nullopt, variation.extra_text(spot)});
  }
  has_moved = !moved.empty();
  is_blind = variation.is_blind();
  is_ending_moved = moved.contains({});
  is_ending_noise = variation.is_noise({});
}

void map_value(Mapping& json, VariedNumber::Value& value) {
  json("text", value.text);
  json("value", value.value);
  json("count", value.count);
}

void map_value(Mapping& json, VariedNumber& number) {
  json("line", number.line);
  json("index", number.index);
  json("column", number.column);
  json("text", number.text);
  json("distinct", number.distinct);
  json("digits", number.digits);
  json("moved", number.is_moved);
  json("noise", number.is_noise);
  json.unless_empty("values", number.values);
  json.require(!number.is_moved || !number.values.empty(), "values",
               "a list of at least one value");
}

void map_value(Mapping& json, ChangingLine& line) {
  json("line", line.line);
  json("text", line.text);
  json("noise", line.is_noise);
}

void map_value(Mapping& json, TriedOrder& order) {
  json("reducer", order.reducer);
  json("seed", order.seed);
  json("ending", order.ending);
}

void map_value(Mapping& json, VaryResult& result) {
  map_reruns(json, result);
  json("orders", result.orders);
  json("numbers", result.numbers);
  if (!result.obstacle.empty()) return;
  json("interrupted", result.is_interrupted);
  json("by_test", result.is_by_test);
  json("moved", result.has_moved);
  json("blind", result.is_blind);
  json("digits", result.digits);
  json("min_digits", result.min_digits);
  json("changing_lines", result.changing_lines);
  json("output", result.output);
  const auto is_line = [&](std::uint64_t line) { return line - 1 < result.output.size(); };
  for (const VariedNumber& number : result.numbers)
    json.require(is_line(number.line), "numbers", "on lines of the output");
  for (const ChangingLine& changing : result.changing_lines)
    json.require(!changing.line || is_line(*changing.line), "changing_lines",
                 "lines of the output");
  Mapping ending = json.member("ending");
  ending("moved", result.is_ending_moved);
  ending("noise", result.is_ending_noise);
}

}  // namespace redscope
