#include "analysis/compare/vary_document.hpp"

#include <nlohmann/json.hpp>

namespace redscope {
namespace {

/// Past this many, only the numbers that vary are listed.
constexpr std::size_t kMostSteadyNumbers = 20'000;

Json number_json(const Variation& variation, Spot spot, bool is_moved) {
  const PrintedLine& line = variation.reference()[spot.line];
  const std::vector<std::string> values = variation.values_at(spot);
  std::map<std::string, std::size_t> counts;
  for (const std::string& value : values) ++counts[value];
  Json json{{"line", spot.line + 1},
            {"index", spot.index + 1},
            {"column", line.numbers[spot.index].column},
            {"text", line.number(spot.index)},
            {"distinct", counts.size()},
            {"digits", common_digits(values)},
            {"moved", is_moved},
            {"noise", variation.is_noise(spot)}};
  if (!is_moved) return json;
  for (const auto& [text, count] : counts) {
    json["values"].push_back(
        {{"text", text}, {"value", json_number(printed_value(text))}, {"count", count}});
  }
  return json;
}

}  // namespace

void add_variation(Json& document, const Variation& variation) {
  const std::set<Spot> moved = variation.moved();
  Json lines = Json::array();
  Json numbers = Json::array();
  Json changing = Json::array();
  std::optional<int> digits;
  for (std::size_t line = 0; line < variation.reference().size(); ++line) {
    const PrintedLine& printed = variation.reference()[line];
    lines.push_back(printed.text);
    if (const Spot whole{Spot::Kind::missing_line, line};
        variation.is_noise(whole) && variation.is_in_focus(whole)) {
      changing.push_back({{"line", line + 1}, {"text", printed.text}, {"noise", true}});
    }
    for (std::size_t index = 0; index < printed.numbers.size(); ++index) {
      const Spot spot{Spot::Kind::number, line, index};
      const bool varies = moved.contains(spot) || variation.is_noise(spot);
      if (!variation.is_in_focus(spot) || (!varies && numbers.size() >= kMostSteadyNumbers))
        continue;
      numbers.push_back(number_json(variation, spot, moved.contains(spot)));
      const int kept = numbers.back()["digits"];
      if (moved.contains(spot)) digits = std::min(digits.value_or(kept), kept);
    }
  }
  for (const Spot& spot : moved) {
    if (spot.kind == Spot::Kind::missing_line) {
      changing.push_back({{"line", spot.line + 1},
                          {"text", variation.reference()[spot.line].text},
                          {"noise", false}});
    } else if (spot.kind == Spot::Kind::extra_line) {
      changing.push_back({{"text", variation.extra_text(spot)}, {"noise", false}});
    }
  }
  document["moved"] = !moved.empty();
  document["blind"] = variation.is_blind();
  document["ending"] = {{"moved", moved.contains({})}, {"noise", variation.is_noise({})}};
  if (digits) document["digits"] = *digits;
  document["numbers"] = std::move(numbers);
  document["changing_lines"] = std::move(changing);
  document["output"] = std::move(lines);
}

}  // namespace redscope
