#include "analysis/files/files_result.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/field_gap.hpp"

namespace redscope {

void ComparedItem::add_mismatch(std::string remark) {
  outcome = Outcome::differs;
  remarks.push_back(std::move(remark));
}

std::string ComparedItem::full_name() const {
  return file.empty() || name.empty() ? file + name : file + ":" + name;
}

std::optional<int> ComparedItem::digits() const {
  if (!gaps || kind == Kind::bytes) return std::nullopt;
  return digits_at(gaps->worst.relative);
}

std::optional<int> ComparedItem::digits_of_largest() const {
  if (!digits()) return std::nullopt;
  return std::max(*digits(), digits_at(gaps->widest.absolute / largest));
}

std::optional<double> ComparedItem::rms() const {
  // The squares of very large or very small gaps leave a double's range.
  if (!digits() || !std::isnormal(gaps->squares) || elements == 0) return std::nullopt;
  return std::sqrt(gaps->squares / static_cast<double>(elements));
}

void map_value(Mapping& json, DiffRules& rules) {
  json("abs_tol", rules.abs_tol);
  json("rel_tol", rules.rel_tol);
  json.unless_empty("nan_differs", rules.nan_differs);
  json.unless_empty("signed_zeros", rules.tells_zeros_apart);
  json.unless_empty("ignore_dates", rules.ignores_dates);
  json.unless_empty("variables", rules.variables);
  json.unless_empty("exclude", rules.excluded);
  json.unless_empty("ignore", rules.ignored);
}

void map_value(Mapping& json, ElementPair& pair) {
  json("index", pair.index);
  json("a", pair.values[0]);
  json("b", pair.values[1]);
  json("absolute", pair.absolute);
  json("relative", pair.relative);
  json("ulps", pair.ulps);
}

void map_value(Mapping& json, ElementGaps& gaps) {
  json("count", gaps.count);
  json.unless_empty("not_finite", gaps.not_finite);
  json("worst", gaps.worst);
  json("widest", gaps.widest);
  json("sum_of_squares", gaps.squares);
  json("ranges", gaps.ranges);
  json("exact_ranges", gaps.are_ranges_exact);
  json("tile_relative", gaps.tiles);
}

void map_value(Mapping& json, ComparedItem& item) {
  json("kind", item.kind);
  json.unless_empty("file", item.file);
  json.unless_empty("name", item.name);
  json("outcome", item.outcome);
  json.unless_empty("remarks", item.remarks);
  json("shape", item.shape);
  json("elements", item.elements);
  json("differing", item.differing);
  json.unless_empty("nans", item.nans);
  json.unless_empty("zero_signs", item.zero_signs);
  json.unless_empty("largest", item.largest);
  json.derived("digits", item.digits());
  json.derived("digits_of_largest", item.digits_of_largest());
  json.derived("rms", item.rms());
  json("gaps", item.gaps);
  if (!item.gaps) return;
  const ElementGaps& gaps = *item.gaps;
  const std::size_t axes = item.shape.size();
  json.require(gaps.tiles.size() == Tiling(item.shape).count() && gaps.ranges.size() == axes &&
                   gaps.worst.index.size() == axes && gaps.widest.index.size() == axes,
               "gaps", "of the item's shape");
}

void map_value(Mapping& json, FilesResult& result) {
  map_header(json, result);
  json("paths", result.paths);
  json("rules", result.rules);
  json("items", result.items);
  json.unless_empty("left_out", result.left_out);
  json.unless_empty("remarks", result.remarks);
}

}  // namespace redscope
