#include "src/input/fields/held_fields.hpp"

#include <numeric>

#include "src/input/fields/boxes.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

/// NaNs come last.
bool is_lower(double x, double y) { return x < y || (std::isnan(y) && !std::isnan(x)); }

/// The two copies, one of each file, that are farthest apart.
struct FarthestCopies {
  double ours = 0;
  double theirs = 0;
  double gap = -1;

  static double gap_between(double x, double y) {
    if (x == y || (std::isnan(x) && std::isnan(y))) return 0;
    return std::isnan(x - y) ? HUGE_VAL : std::abs(x - y);
  }

  /// Equally many are paired in order. Otherwise each goes with the nearest of the other file.
  FarthestCopies(std::vector<double>& a, std::vector<double>& b) {
    if (a.size() == b.size()) {
      for (std::size_t i = 0; i < a.size(); ++i) offer(a[i], b[i]);
      return;
    }
    std::ranges::sort(a, is_lower);
    std::ranges::sort(b, is_lower);
    for (const double x : a) offer(x, nearest(b, x));
    for (const double y : b) offer(nearest(a, y), y);
  }

  static double nearest(const std::vector<double>& sorted, double x) {
    const auto above = std::lower_bound(sorted.begin(), sorted.end() - 1, x, is_lower);
    return above != sorted.begin() && gap_between(above[-1], x) < gap_between(*above, x) ? above[-1]
                                                                                         : *above;
  }

  void offer(double x, double y) {
    if (gap_between(x, y) <= gap) return;
    ours = x;
    theirs = y;
    gap = gap_between(x, y);
  }
};

}  // namespace

Places::Places(Shape64 shape, const std::vector<std::uint32_t>& place_of_tuple,
               std::vector<std::uint32_t> ties)
    : shape_(std::move(shape)), starts_(count() + 2), ties_(std::move(ties)) {
  // A counting sort, in which the start of each place serves as the cursor of the one before.
  for (const std::uint32_t place : place_of_tuple) {
    if (place != kNowhere) has_copies_ |= ++starts_[place + 2] > 1;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  tuples_.resize(starts_.back());
  for (std::uint32_t tuple = 0; tuple < place_of_tuple.size(); ++tuple) {
    if (place_of_tuple[tuple] != kNowhere) tuples_[starts_[place_of_tuple[tuple] + 1]++] = tuple;
  }
}

Places Places::repeating(Shape64 shape) {
  Places places(std::move(shape));
  places.tuples_.resize(places.count());
  places.starts_.resize(places.count() + 1);
  std::iota(places.starts_.begin(), places.starts_.end(), 0U);
  return places;
}

void HeldFields::add(HeldArray array, std::shared_ptr<const Places> places, bool is_secondary,
                     std::vector<std::string> notes) {
  const std::size_t uses = ++uses_of_name_[array.name];
  variables_.push_back({.name = uses == 1 ? array.name : array.name + "#" + std::to_string(uses),
                        .shape = {},
                        .content = array.content,
                        .type = array.type,
                        .fits_double = array.content != FieldVariable::Content::other,
                        .is_secondary = is_secondary,
                        .has_components = array.components > 1,
                        .printed = array.printed});
  if (!places) places = std::make_shared<Places>(Shape64{array.tuples()});
  held_.push_back({std::move(array), nullptr, std::move(notes)});
  place(held_.size() - 1, std::move(places));
}

void HeldFields::place(std::size_t variable, std::shared_ptr<const Places> places) {
  Held& held = held_[variable];
  variables_[variable].shape = places->shape();
  if (held.array.components > 1) variables_[variable].shape.push_back(held.array.components);
  held.places = std::move(places);
  held.chosen.clear();
}

std::vector<FieldBox> HeldFields::boxes(std::size_t variable) const {
  std::vector<FieldBox> boxes;
  cover_with_boxes(whole_box(variables_.at(variable).shape), {}, kBoxElements, false,
                   [&](const FieldBox& box) { boxes.push_back(box); });
  return boxes;
}

void HeldFields::read(std::size_t variable, const FieldBox& box, std::span<double> values) {
  const Shape64 strides = dense_strides(variables_[variable].shape, 1);
  // Axes that the box takes whole make one row with the axis before them.
  Shape64 rows = box.count;
  while (rows.size() > 1 && rows.back() == strides[rows.size() - 2]) {
    rows[rows.size() - 2] *= rows.back();
    rows.pop_back();
  }
  const std::uint64_t length = rows.empty() ? 1 : rows.back();
  const std::uint64_t start = offset_of(box.start, strides);
  for_each_box_row(rows, strides, dense_strides(rows, 1), [&](auto from, auto to) {
    held_.at(variable).read(start + from, values.subspan(to, length));
  });
}

void HeldFields::Held::read(std::uint64_t first, std::span<double> row) const {
  const std::size_t width = array.components;
  if (places->is_plain()) {
    std::copy_n(&array.values[first], row.size(), row.begin());
  } else {
    for (std::size_t i = 0, place = first / width, component = first % width; i < row.size(); ++i) {
      row[i] = places->copies(place) == 0 ? std::bit_cast<double>(kFillBits)
                                          : array.values[places->tuple(place) * width + component];
      if (++component < width) continue;
      component = 0;
      ++place;
    }
  }
  auto one = std::ranges::lower_bound(chosen, first, {}, &std::pair<std::uint64_t, double>::first);
  for (; one != chosen.end() && one->first < first + row.size(); ++one)
    row[one->first - first] = one->second;
}

void HeldFields::Held::copies_of(std::size_t place, std::size_t component,
                                 std::vector<double>& values) const {
  values.clear();
  const auto value_of = [&](std::size_t tuple) {
    return array.values[tuple * array.components + component];
  };
  if (places->copies(place) == 1) return values.push_back(value_of(places->tuple(place)));
  std::vector<std::size_t> tuples(places->copies(place));
  for (std::size_t copy = 0; copy < tuples.size(); ++copy)
    tuples[copy] = places->tuple(place, copy);
  std::ranges::sort(tuples, [&](std::size_t a, std::size_t b) {
    return places->tie(a) != places->tie(b) ? places->tie(a) < places->tie(b)
                                            : is_lower(value_of(a), value_of(b));
  });
  for (const std::size_t tuple : tuples) values.push_back(value_of(tuple));
}

/// How often a value is repeated at a place does not show.
std::uint64_t HeldFields::digest(std::size_t variable) {
  const Held& held = held_.at(variable);
  Digest digest;
  std::vector<double> values;
  for (std::size_t place = 0; place < held.places->count(); ++place) {
    for (std::size_t component = 0; component < held.array.components; ++component) {
      held.copies_of(place, component, values);
      values.erase(std::unique(values.begin(), values.end()), values.end());
      for (const double value : values) digest.add(place, bits(value));
    }
  }
  return digest.value();
}

std::string HeldFields::match(std::size_t variable, FieldFile& reference,
                              std::size_t its_variable) {
  auto* const other = dynamic_cast<HeldFields*>(&reference);
  if (other == nullptr || other->variables_[its_variable].shape != variables_[variable].shape)
    return "";
  Held& ours = held_[variable];
  Held& theirs = other->held_[its_variable];
  ours.chosen.clear();
  theirs.chosen.clear();
  const std::size_t width = ours.array.components;
  if (&ours == &theirs || theirs.array.components != width ||
      (!ours.places->has_copies() && !theirs.places->has_copies())) {
    return "";
  }
  std::vector<double> a;
  std::vector<double> b;
  for (std::size_t place = 0; place < ours.places->count(); ++place) {
    if (ours.places->copies(place) * theirs.places->copies(place) < 2) continue;
    for (std::size_t component = 0; component < width; ++component) {
      ours.copies_of(place, component, a);
      theirs.copies_of(place, component, b);
      const FarthestCopies farthest(a, b);
      ours.chosen.emplace_back(place * width + component, farthest.ours);
      theirs.chosen.emplace_back(place * width + component, farthest.theirs);
    }
  }
  return "";
}

}  // namespace redscope
