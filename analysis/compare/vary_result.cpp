#include "analysis/compare/vary_result.hpp"

#include <algorithm>

#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

void map_steadiness(Mapping& json, Steadiness& steadiness) {
  json("moved", steadiness.is_moved);
  json("noise", steadiness.is_noise);
  json.unless_empty("timing", steadiness.is_timing);
}

}  // namespace

std::uint32_t VariedData::digits() const {
  const int digits = change.empty() ? digits_in_common(gap.worst.reference, gap.worst.value) : 0;
  return static_cast<std::uint32_t>(digits);
}

std::uint32_t VariedData::digits_of_largest() const {
  const double digits = std::floor(std::log10(gap.largest / gap.widest.absolute()));
  return change.empty() && digits > 0 ? static_cast<std::uint32_t>(std::min(digits, 17.0))
                                      : this->digits();
}

std::optional<std::uint64_t> VaryResult::digits() const {
  std::optional<std::uint64_t> fewest;
  const auto take = [&](std::uint64_t digits) {
    fewest = std::min(fewest.value_or(digits), digits);
  };
  for (const VariedNumber& number : found.numbers) {
    if (number.varies()) take(number.digits);
  }
  for (const VariedData& data : found.data) {
    if (data.varies()) take(data.digits());
  }
  return fewest;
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
  map_steadiness(json, number);
  json.unless_empty("spread", number.spread);
  json("tolerance", number.tolerance);
  json.unless_empty("values", number.values);
}

void map_value(Mapping& json, VariedData& data) {
  json("file", data.file);
  json.unless_empty("variable", data.variable);
  map_steadiness(json, data);
  json.unless_empty("change", data.change);
  json.unless_empty("digest", data.digest);
  if (data.variable.empty()) return;
  json("shape", data.shape);
  json.derived("digits", data.digits());
  json.derived("digits_of_largest", data.digits_of_largest());
  map_value(json, data.gap);
  json.require(data.gap.differing == 0 || data.gap.absolute.size() == Tiling(data.shape).count(),
               "tile_absolute", "one for each tile");
}

void map_value(Mapping& json, ChangingLine& line) {
  json("line", line.line);
  json("text", line.text);
  json("noise", line.is_noise);
  json.unless_empty("swapped", line.is_swapped);
}

void map_value(Mapping& json, LineCount& count) {
  json("source", count.source);
  json("text", count.text);
  json("least", count.least);
  json("greatest", count.greatest);
}

void map_value(Mapping& json, KeptFile& kept) {
  json("file", kept.file);
  json("copy", kept.copy);
  json("digest", kept.digest);
}

void map_value(Mapping& json, Baseline& baseline) {
  json("margin", baseline.margin);
  json("follows_reductions", baseline.follows_reductions);
  json.unless_empty("sources", baseline.sources);
  json.unless_empty("appended", baseline.appended);
  json("output", baseline.output);
  json("numbers", baseline.numbers);
  json("changing_lines", baseline.changing_lines);
  json.unless_empty("line_counts", baseline.line_counts);
  json.unless_empty("variables", baseline.data);
  json.unless_empty("kept_files", baseline.kept_files);
  if (!json.is_reading()) return;
  const std::size_t lines = baseline.output.size();
  json.require(lines == 0 || !baseline.sources.empty(), "sources", "a list");
  for (const TextSource& source : baseline.sources) {
    json.require(source.first_line <= lines && source.lines <= lines - source.first_line, "sources",
                 "within the output");
  }
  for (const VariedNumber& number : baseline.numbers)
    json.require(number.line - 1 < lines, "numbers", "on lines of the output");
  for (const ChangingLine& changing : baseline.changing_lines)
    json.require(!changing.line || *changing.line - 1 < lines, "changing_lines",
                 "lines of the output");
}

void map_value(Mapping& json, TriedOrder& order) {
  json("reducer", order.reducer);
  json("seed", order.seed);
  json.unless_empty("one_tree", order.keeps_one_tree);
  json.unless_empty("rounding", order.rounding);
  json("ending", order.ending);
}

void map_value(Mapping& json, VaryResult& result) {
  map_reruns(json, result);
  json("orders", result.orders);
  json.require(!result.orders.empty(), "orders", "a list of at least one");
  if (!result.obstacle.empty()) return json.derived("numbers", result.found.numbers);
  json("interrupted", result.is_interrupted);
  json("by_test", result.is_by_test);
  json("moved", result.has_moved);
  json("blind", result.is_blind);
  json.unless_empty("own_rounding", result.has_own_rounding);
  json.derived("digits", result.digits());
  json("min_digits", result.min_digits);
  Mapping ending = json.member("ending");
  ending("moved", result.is_ending_moved);
  ending("noise", result.is_ending_noise);
  map_value(json, result.found);
}

}  // namespace redscope
