#include "analysis/files/gap_meter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "analysis/files/row_gaps.hpp"

namespace redscope {
namespace {

/// Longer rows are cut, so that the figures of their columns stay in the cache.
constexpr std::size_t kMostRowElements = 2048;
constexpr std::size_t kFewestRowElements = 16;

bool holds_fill(long double x) { return is_fill(static_cast<double>(x)); }

bool have_same_bits(std::span<const double> a, std::span<const double> b) {
  return std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

struct PairGap {
  double absolute = HUGE_VAL;
  double relative = 2;
  double size = HUGE_VAL;  ///< the larger
};

/// Doubles get the same roundings as in `measure_row`.
PairGap gap_of_pair(long double a, long double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return {};
  if (a == b) return {0, 2, 0};  // zeros of two signs
  const auto [x, y] = std::pair(static_cast<double>(a), static_cast<double>(b));
  if (x == a && y == b && std::isfinite(x - y)) {
    const double size = std::max(std::abs(x), std::abs(y));
    return {std::abs(x - y), std::abs(x - y) / size, size};
  }
  const long double size = std::max(std::abs(a), std::abs(b));
  const auto absolute = static_cast<double>(std::abs(a - b));
  return {std::max(absolute, std::numeric_limits<double>::denorm_min()),
          static_cast<double>(std::abs(a / 2 - b / 2) / size * 2), static_cast<double>(size)};
}

std::string value_text(long double value, std::optional<FloatType> type) {
  if (holds_fill(value)) return "fill";
  if (std::isnan(value)) return "nan";
  if (!type && std::trunc(value) == value) return fmt::format("{:.0f}", value);
  if (static_cast<double>(value) != value) return fmt::format("{:.21g}", value);
  return element_text(static_cast<double>(value), type.value_or(FloatType::f64));
}

}  // namespace

GapMeter::GapMeter(const Shape64& shape, const DiffRules& rules, Types types)
    : shape_(shape), tiling_(shape), rules_(&rules), types_(types), tallies_(1) {
  if (rules.has_tolerance()) tallies_.push_back({rules.abs_tol, rules.rel_tol});
  for (Tally& tally : tallies_) {
    tally.axes.resize(shape.size());
    tally.gaps.tiles.resize(tiling_.count());
  }
}

double GapMeter::relative_gap(long double a, long double b) { return gap_of_pair(a, b).relative; }

void GapMeter::add_pair(const Shape64& index, long double a, long double b) {
  if (!holds_fill(a)) ++elements_;
  if (const auto size = static_cast<double>(std::abs(a)); std::isfinite(size))
    largest_ = std::max(largest_, size);
  if (std::isnan(a) && !holds_fill(a)) ++nans_;
  add_gap(index, a, b);
}

/// `a` has been counted as if `b` were the same.
void GapMeter::add_gap(const Shape64& index, long double a, long double b) {
  if (holds_fill(a)) {
    if (holds_fill(b)) return;
    ++elements_;
  } else if (std::isnan(a)) {
    const bool are_both = std::isnan(b) && !holds_fill(b);
    if (!are_both) --nans_;
    if (are_both && !rules_->nan_differs) return;
  } else if (a == b) {
    if (std::signbit(a) == std::signbit(b)) return;
    ++zero_signs_;
    if (!rules_->tells_zeros_apart) return;
  }
  const PairGap gap = gap_of_pair(a, b);
  const bool has_size = gap.absolute > 0 && std::isfinite(gap.absolute) && std::isfinite(gap.size);
  for (Tally& tally : tallies_) {
    if (has_size && gap.absolute <= std::max(tally.abs_tol, tally.rel_tol * gap.size)) continue;
    note_extremes(tally, index, a, b);
    ++tally.gaps.count;
    if (!std::isfinite(a) || !std::isfinite(b)) ++tally.gaps.not_finite;
    if (has_size) tally.gaps.squares += gap.absolute * gap.absolute;
    double& tile = tally.gaps.tiles[tiling_.tile_of(index)];
    tile = std::max(tile, gap.relative);
    for (std::size_t axis = 0; axis < index.size(); ++axis)
      tally.axes[axis].add(index[axis], index[axis]);
  }
}

void GapMeter::note_extremes(Tally& tally, const Shape64& index, long double a,
                             long double b) const {
  const PairGap gap = gap_of_pair(a, b);
  ElementGaps& gaps = tally.gaps;
  const bool is_worst = gap.relative > gaps.worst.relative;
  const bool is_widest = gap.absolute > gaps.widest.absolute || gaps.widest.relative == 0;
  if (!is_worst && !is_widest) return;
  ElementPair pair{
      index, {value_text(a, types_[0]), value_text(b, types_[1])}, gap.absolute, gap.relative};
  if (types_[0] && types_[1] && std::isfinite(gap.absolute) && std::isfinite(gap.size))
    pair.ulps = gap.absolute / std::max(ulp(gap.size, *types_[0]), ulp(gap.size, *types_[1]));
  if (is_worst) gaps.worst = pair;
  if (is_widest) gaps.widest = pair;
}

void GapMeter::add_block(const FieldBox& box, std::span<const double> a,
                         std::span<const double> b) {
  const BlockSurvey survey = survey_block(a);
  if (box.count.empty() || (rules_->nan_differs && survey.nans > 0)) {
    Shape64 index = box.start;
    for (std::size_t place = 0; place < a.size(); ++place) {
      set_index(index, box, place);
      add_pair(index, a[place], b[place]);
    }
    return;
  }
  elements_ += a.size() - survey.fills;
  nans_ += survey.nans;
  largest_ = std::max(largest_, survey.largest);
  if (have_same_bits(a, b)) return;
  column_relative_.resize(kMostRowElements + kRowPadding);
  column_squares_.resize(column_relative_.size());
  row_axis_ = box.count.size() - 1;
  const std::size_t width = box.count.back();
  if (row_axis_ > 0 && width < kFewestRowElements && box.count[row_axis_ - 1] > width)
    return add_components(box, a, b);
  for (Tally& tally : tallies_) add_rows(tally, box, a, b);
}

/// Short rows, such as the x, y and z of points, are taken apart into long ones.
void GapMeter::add_components(FieldBox box, std::span<const double> a, std::span<const double> b) {
  --row_axis_;
  const std::size_t width = std::exchange(box.count.back(), 1);
  std::vector<double> ours(a.size() / width);
  std::vector<double> theirs(ours.size());
  for (std::size_t component = 0; component < width; ++component, ++box.start.back()) {
    for (std::size_t i = 0; i < ours.size(); ++i) {
      ours[i] = a[i * width + component];
      theirs[i] = b[i * width + component];
    }
    for (Tally& tally : tallies_) add_rows(tally, box, ours, theirs);
  }
}

void GapMeter::add_rows(Tally& tally, const FieldBox& box, std::span<const double> a,
                        std::span<const double> b) {
  const std::size_t row_length = box.count[row_axis_];
  Shape64 start = box.start;
  Shape64 unfolded;  // the start of the first such row
  for (std::size_t column = 0; column < row_length; column += kMostRowElements) {
    const std::size_t length = std::min(kMostRowElements, row_length - column);
    std::optional<std::size_t> tile;
    for (std::size_t place = column; place < a.size(); place += row_length) {
      const auto [ours, theirs] = std::pair(a.subspan(place, length), b.subspan(place, length));
      if (have_same_bits(ours, theirs)) continue;
      set_index(start, box, place);
      if (const std::size_t own = tiling_.tile_of(start); own != tile) {
        if (tile) fold_columns(tally, unfolded, length);
        tile = own;
        unfolded = start;
      }
      add_row(tally, start, ours, theirs);
    }
    if (tile) fold_columns(tally, unfolded, length);
  }
}

void GapMeter::add_row(Tally& tally, const Shape64& start, std::span<const double> a,
                       std::span<const double> b) {
  const RowGaps row = measure_row(a, b, tally.abs_tol, tally.rel_tol, column_relative_.data(),
                                  column_squares_.data());
  tally.gaps.count += row.count;
  for (std::size_t axis = 0; row.count > 0 && axis < start.size(); ++axis) {
    if (axis != row_axis_) tally.axes[axis].add(start[axis], start[axis]);
  }
  // The first tally takes the odd pairs to all.
  const bool takes_odd = row.has_odd_pair && &tally == &tallies_[0];
  const bool has_extreme =
      row.relative > tally.gaps.worst.relative || row.absolute > tally.gaps.widest.absolute;
  if (!takes_odd && !has_extreme) return;
  Shape64 index = start;
  for (std::size_t i = 0; i < a.size(); ++i, ++index[row_axis_]) {
    const double gap = std::abs(a[i] - b[i]);
    const double size = std::max(std::abs(a[i]), std::abs(b[i]));
    if (!(gap > 0 && gap < HUGE_VAL)) {
      if (takes_odd && !have_same_bits(a.subspan(i, 1), b.subspan(i, 1)))
        add_gap(index, a[i], b[i]);
    } else if (has_extreme && gap > std::max(tally.abs_tol, tally.rel_tol * size) &&
               ((gap == row.absolute && gap > tally.gaps.widest.absolute) ||
                (gap / size == row.relative && row.relative > tally.gaps.worst.relative))) {
      note_extremes(tally, index, a[i], b[i]);
    }
  }
}

/// Moves the columns' figures to their tiles and to the ranges of the rows' axis.
void GapMeter::fold_columns(Tally& tally, Shape64 start, std::size_t length) {
  const std::uint64_t first = start[row_axis_];
  for (std::size_t i = 0; i < length;) {
    if (column_relative_[i] == 0) {
      ++i;
      continue;
    }
    start[row_axis_] = first + i;
    const std::uint64_t end = tiling_.end_of_tile(row_axis_, start[row_axis_]) - first;
    double worst = 0;
    double squares = 0;
    for (; i < std::min<std::uint64_t>(length, end) && column_relative_[i] > 0; ++i) {
      worst = std::max(worst, std::exchange(column_relative_[i], 0));
      squares += std::exchange(column_squares_[i], 0);
    }
    double& tile = tally.gaps.tiles[tiling_.tile_of(start)];
    tile = std::max(tile, worst);
    tally.gaps.squares += squares;
    tally.axes[row_axis_].add(start[row_axis_], first + i - 1);
  }
}

void GapMeter::describe(ComparedItem& item) const {
  item.shape = shape_;
  item.elements = elements_;
  item.differing = tallies_[0].gaps.count;
  item.nans = nans_;
  item.zero_signs = zero_signs_;
  item.largest = largest_;
  if (item.differing == 0) return;
  const bool is_beyond = tallies_.back().gaps.count > 0;
  item.outcome = std::max(item.outcome, is_beyond ? ComparedItem::Outcome::differs
                                                  : ComparedItem::Outcome::within_tolerance);
  const Tally& shown = is_beyond ? tallies_.back() : tallies_[0];
  item.gaps = shown.gaps;
  item.gaps->squares = tallies_[0].gaps.squares;
  for (const IndexRanges& axis : shown.axes) {
    item.gaps->ranges.push_back(axis.ranges());
    item.gaps->are_ranges_exact &= axis.is_exact();
  }
}

}  // namespace redscope
