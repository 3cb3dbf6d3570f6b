#include "analysis/files/field_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/files/gap_meter.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

using Content = FieldVariable::Content;

std::string type_text(const FieldVariable& variable) {
  if (variable.content == Content::other) return "no number";
  if (variable.content == Content::integer) return "integer";
  return variable.fits_double ? std::string(name(variable.type)) : "long double";
}

std::string shape_text(const Shape64& shape) { return shape.empty() ? "[]" : index_text(shape); }

/// The rows that both have, such as the steps of a run that ended early. None if the shapes differ
/// in more than their first axis.
std::optional<Shape64> shared_shape(const Shape64& a, const Shape64& b) {
  if (a == b) return a;
  if (a.size() != b.size() || !std::equal(a.begin() + 1, a.end(), b.begin() + 1))
    return std::nullopt;
  return std::min(a, b);
}

/// Whether these doubles may have lost digits of the variable's values.
bool may_be_rounded(const FieldVariable& variable, std::span<const double> values) {
  const auto is_long = [](double value) { return std::abs(value) >= 0x1p53; };
  return !variable.fits_double &&
         (variable.content == Content::real || std::ranges::any_of(values, is_long));
}

/// False if a file cannot give its values in full.
bool add_wide_block(OpenVariable a, OpenVariable b, const FieldBox& box, std::size_t count,
                    GapMeter& meter) {
  std::vector<long double> ours(count);
  std::vector<long double> theirs(count);
  if (!a.file.read_wide(a.index, box, ours) || !b.file.read_wide(b.index, box, theirs))
    return false;
  Shape64 index = box.start;
  for (std::size_t place = 0; place < count; ++place) {
    set_index(index, box, place);
    meter.add_pair(index, ours[place], theirs[place]);
  }
  return true;
}

void diff_numbers(OpenVariable a, OpenVariable b, const Shape64& shape, const DiffRules& rules,
                  ComparedItem& item) {
  const auto real_type = [](const FieldVariable& variable) {
    return variable.content == Content::real ? std::optional(variable.type) : std::nullopt;
  };
  GapMeter meter(shape, rules, {real_type(a.variable()), real_type(b.variable())});
  bool is_rounded = false;
  for_each_block(a, b, [&](const FieldBox& box, auto ours, auto theirs) {
    const bool is_wide = may_be_rounded(a.variable(), ours) || may_be_rounded(b.variable(), theirs);
    if (is_wide && add_wide_block(a, b, box, ours.size(), meter)) return;
    is_rounded |= is_wide;
    meter.add_block(box, ours, theirs);
  });
  meter.describe(item);
  if (is_rounded && item.outcome != ComparedItem::Outcome::differs &&
      a.file.digest(a.index) != b.file.digest(b.index)) {
    item.add_mismatch("differs, in values that a double does not hold");
  }
}

void diff_variables(OpenVariable a, OpenVariable b, const DiffRules& rules, ComparedItem& item) {
  if (const std::string why = b.file.match(b.index, a.file, a.index); !why.empty())
    return item.add_mismatch("not compared: B's is " + why);
  const FieldVariable& ours = a.variable();
  const FieldVariable& theirs = b.variable();
  if (type_text(ours) != type_text(theirs))
    item.remarks.push_back(fmt::format("{} against {}", type_text(ours), type_text(theirs)));
  const bool is_numeric = ours.content != Content::other;
  if (is_numeric != (theirs.content != Content::other)) {
    item.outcome = ComparedItem::Outcome::differs;
    return;
  }
  const std::optional<Shape64> shape = shared_shape(ours.shape, theirs.shape);
  if (ours.shape != theirs.shape) {
    item.add_mismatch(fmt::format("shape {} against {}{}", shape_text(ours.shape),
                                  shape_text(theirs.shape),
                                  shape && is_numeric ? ", compared as far as both go" : ""));
  }
  if (shape && is_numeric) {
    diff_numbers(a, b, *shape, rules, item);
    // Such as that an index counts a mesh's points in another order than the file's.
    if (item.gaps) std::ranges::copy(a.file.notes(a.index), std::back_inserter(item.remarks));
  } else if (ours.shape == theirs.shape) {
    item.shape = ours.shape;
    item.elements = elements_in({{}, ours.shape});
    if (a.file.digest(a.index) != b.file.digest(b.index)) item.add_mismatch("other text or bytes");
  }
}

/// Long texts are quoted from just before the place where they part.
std::string texts_apart(std::string_view a, std::string_view b) {
  constexpr std::size_t kSharedBytesShown = 30;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const std::size_t from = shared - std::min(shared, kSharedBytesShown);
  return fmt::format(R"("{0}{1}" against "{0}{2}")", from > 0 ? "..." : "", excerpt(a.substr(from)),
                     excerpt(b.substr(from)));
}

/// Adds an item for each name on either side. `compare` fills in those that both have.
template <class Entries, class Compare>
void pair_by_name(const Entries& ours, const Entries& theirs, ItemList& items, Compare compare) {
  const auto add = [&](const std::string& name) -> ComparedItem& {
    return items.add(
        contains(name, '@') ? ComparedItem::Kind::attribute : ComparedItem::Kind::variable, name);
  };
  std::multimap<std::string_view, std::size_t> unpaired;
  for (std::size_t i = 0; i < theirs.size(); ++i) unpaired.emplace(theirs[i].name, i);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    std::optional<std::size_t> twin;
    if (const auto first = unpaired.lower_bound(ours[i].name);
        first != unpaired.end() && first->first == ours[i].name) {
      twin = unpaired.extract(first).mapped();
    }
    if (!items.takes(ours[i].name)) continue;
    ComparedItem& item = add(ours[i].name);
    try {
      if (twin) compare(i, *twin, item);
      if (!twin) item.outcome = ComparedItem::Outcome::only_in_a;
    } catch (const UserError& error) {
      item.outcome = ComparedItem::Outcome::unreadable;
      item.remarks = {error.what()};
    }
  }
  for (const auto& [name, i] : unpaired) {
    if (items.takes(theirs[i].name)) add(theirs[i].name).outcome = ComparedItem::Outcome::only_in_b;
  }
}

}  // namespace

void diff_fields(FieldFile& a, FieldFile& b, ItemList& items) {
  pair_by_name(a.variables(), b.variables(), items,
               [&](std::size_t ours, std::size_t theirs, ComparedItem& item) {
                 diff_variables({a, ours}, {b, theirs}, items.rules(), item);
               });
  const std::array texts{a.text_attributes(), b.text_attributes()};
  pair_by_name(texts[0], texts[1], items, [&](std::size_t i, std::size_t j, ComparedItem& item) {
    const std::string ours = texts[0][i].read();
    const std::string theirs = texts[1][j].read();
    item.elements = 1;
    if (ours != theirs) item.add_mismatch(texts_apart(ours, theirs));
  });
}

}  // namespace redscope
