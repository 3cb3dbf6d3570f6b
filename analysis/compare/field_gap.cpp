#include "analysis/compare/field_gap.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace redscope {
namespace {

/// Enough tiles for a picture, and few enough to list in a baseline that is committed.
constexpr std::uint64_t kTilesPerSide = 32;
constexpr std::uint64_t kTilesInOneRow = 256;

/// How many runs of consecutive elements a box has in a dense array.
std::uint64_t runs_in(const FieldBox& box, const Shape64& shape) {
  std::size_t axis = shape.size();
  while (axis > 0 && box.count[axis - 1] == shape[axis - 1]) --axis;
  std::uint64_t runs = 1;
  for (std::size_t outer = 0; outer + 1 < axis; ++outer) runs *= box.count[outer];
  return runs;
}

/// Those of the file that is chunked, if only one is. The other's would cut across its chunks, and
/// have each unpacked many times.
std::vector<FieldBox> boxes_for_both(OpenVariable reference, OpenVariable other) {
  std::vector<FieldBox> ours = reference.file.boxes(reference.index);
  const Shape64& shape = reference.variable().shape;
  if (ours.size() < 2 || shape != other.variable().shape || runs_in(ours[0], shape) > 1)
    return ours;
  std::vector<FieldBox> theirs = other.file.boxes(other.index);
  const bool is_chunked = runs_in(theirs[0], shape) > 1 || theirs.size() < ours.size();
  return is_chunked ? theirs : ours;
}

}  // namespace

std::uint64_t elements_in(const FieldBox& box) {
  return std::reduce(box.count.begin(), box.count.end(), std::uint64_t{1}, std::multiplies());
}

void set_index(Shape64& index, const FieldBox& box, std::uint64_t place) {
  for (std::size_t axis = index.size(); axis-- > 0; place /= box.count[axis])
    index[axis] = box.start[axis] + place % box.count[axis];
}

Tiling::Tiling(const Shape64& shape) {
  for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
    if (shape[dimension] < 2 || shape[dimension] < std::min(rows.length, columns.length)) continue;
    if (columns.length >= rows.length) rows = columns;
    columns = {dimension, shape[dimension]};
  }
  rows.tiles = std::min(rows.length, kTilesPerSide);
  columns.tiles = std::min(columns.length, rows.length == 1 ? kTilesInOneRow : kTilesPerSide);
}

std::size_t Tiling::tile_of(const Shape64& index) const {
  const auto along = [&](const Axis& axis) {
    return axis.tiles == 1 ? 0 : index[axis.dimension] * axis.tiles / axis.length;
  };
  return along(rows) * columns.tiles + along(columns);
}

std::uint64_t Tiling::end_of_tile(std::size_t dimension, std::uint64_t index) const {
  for (const Axis& axis : {rows, columns}) {
    if (axis.tiles == 1 || axis.dimension != dimension) continue;
    const std::uint64_t next = index * axis.tiles / axis.length + 1;
    return (next * axis.length + axis.tiles - 1) / axis.tiles;
  }
  return UINT64_MAX;
}

double ElementGap::absolute() const {
  if (reference == value) return 0;
  const double gap = std::abs(reference - value);
  return std::isnan(gap) ? HUGE_VAL : gap;
}

double ElementGap::relative() const {
  const double gap = absolute();
  return gap == 0 ? 0 : std::isinf(gap) ? 2 : gap / std::max(std::abs(reference), std::abs(value));
}

void FieldGap::add(const ElementGap& element, const Tiling& tiling) {
  if (differing++ == 0) absolute = relative = std::vector<double>(tiling.count());
  net += element.value - element.reference;
  widest_in_tile.resize(absolute.size());
  worst_in_tile.resize(absolute.size());
  const std::size_t tile = tiling.tile_of(element.index);
  if (const double gap = element.absolute(); gap > absolute[tile]) {
    absolute[tile] = gap;
    widest_in_tile[tile] = element;
    if (gap > widest.absolute()) widest = element;
  }
  if (const double gap = element.relative(); gap > relative[tile]) {
    relative[tile] = gap;
    worst_in_tile[tile] = element;
    if (gap > worst.relative()) worst = element;
  }
}

void FieldGap::widen(const FieldGap& other) {
  elements = std::max(elements, other.elements);
  differing = std::max(differing, other.differing);
  largest = std::max(largest, other.largest);
  if (other.worst.relative() > worst.relative()) worst = other.worst;
  if (other.widest.absolute() > widest.absolute()) widest = other.widest;
  absolute.resize(std::max(absolute.size(), other.absolute.size()));
  relative.resize(absolute.size());
  for (std::size_t tile = 0; tile < other.absolute.size(); ++tile) {
    absolute[tile] = std::max(absolute[tile], other.absolute[tile]);
    relative[tile] = std::max(relative[tile], other.relative[tile]);
  }
}

void map_value(Mapping& json, ElementGap& gap) {
  json("index", gap.index);
  json("reference", gap.reference);
  json("value", gap.value);
}

void map_value(Mapping& json, FieldGap& gap) {
  json("elements", gap.elements);
  json("largest", gap.largest);
  json("differing", gap.differing);
  if (gap.differing == 0) return;
  json("worst", gap.worst);
  json("widest", gap.widest);
  json("tile_absolute", gap.absolute);
  json("tile_relative", gap.relative);
  json.require(gap.relative.size() == gap.absolute.size(), "tile_relative", "one for each tile");
}

void for_each_block(OpenVariable reference, OpenVariable other, const VisitBlocks& visit) {
  std::vector<double> ours;
  std::vector<double> theirs;
  for (FieldBox& box : boxes_for_both(reference, other)) {
    if (!box.start.empty()) {
      const std::uint64_t rows = other.variable().shape[0];
      if (box.start[0] >= rows) continue;
      box.count[0] = std::min(box.count[0], rows - box.start[0]);
    }
    ours.resize(elements_in(box));
    theirs.resize(ours.size());
    reference.file.read(reference.index, box, ours);
    other.file.read(other.index, box, theirs);
    visit(box, ours, theirs);
  }
}

FieldGap for_each_difference(OpenVariable reference, OpenVariable other, double abs_tol,
                             const std::function<void(const ElementGap&)>& visit) {
  FieldGap totals;
  for_each_block(reference, other, [&](const FieldBox& box, auto ours, auto theirs) {
    ElementGap element{box.start};
    for (std::size_t place = 0; place < ours.size(); ++place) {
      const double x = ours[place];
      const double y = theirs[place];
      if (!is_fill(x)) ++totals.elements;
      if (std::isfinite(x)) totals.largest = std::max(totals.largest, std::abs(x));
      if (x == y || std::abs(x - y) <= abs_tol) continue;
      if (std::isnan(x) && std::isnan(y) && is_fill(x) == is_fill(y)) continue;
      set_index(element.index, box, place);
      element.reference = x;
      element.value = y;
      visit(element);
    }
  });
  return totals;
}

std::string index_text(const Shape64& index) {
  return index.empty() ? "" : fmt::format("[{}]", fmt::join(index, ", "));
}

std::string element_text(double value, FloatType type) {
  if (is_fill(value)) return "the fill value";
  return type == FloatType::f64 ? fmt::format("{}", value)
                                : fmt::format("{}", static_cast<float>(value));
}

int digits_at(double relative) {
  constexpr double kDigitsOfLongDouble = 19;
  if (!(relative <= 0.1)) return 0;
  const double digits = std::floor(-std::log10(std::abs(relative)));
  return static_cast<int>(std::min(digits, kDigitsOfLongDouble));
}

}  // namespace redscope
