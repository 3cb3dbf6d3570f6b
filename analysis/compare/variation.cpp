#include "analysis/compare/variation.hpp"

#include <algorithm>

#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

bool are_all_equal(const std::vector<std::string_view>& texts) {
  return std::ranges::adjacent_find(texts, std::not_equal_to()) == texts.end();
}

/// A lower bound on how far two runs' variables are from each other.
double gap_between(const Reading& a, const Reading& b, std::uint64_t key) {
  const auto tile = [&](const Reading& reading, std::size_t index) {
    const auto found = reading.fields.find(key);
    const bool has_tile = found != reading.fields.end() && index < found->second.absolute.size();
    return has_tile ? found->second.absolute[index] : 0;
  };
  double gap = 0;
  for (const Reading* one : {&a, &b}) {
    const auto found = one->fields.find(key);
    for (std::size_t i = 0; found != one->fields.end() && i < found->second.absolute.size(); ++i)
      gap = std::max(gap, ElementGap{{}, tile(a, i), tile(b, i)}.absolute());
  }
  return gap;
}

}  // namespace

std::size_t Variation::add_order(Reading reading) {
  note_lines(reading);
  orders_.push_back({std::move(reading), 0, {}});
  return orders_.size() - 1;
}

void Variation::add_repeat(std::size_t order, const Reading& repeat) {
  const Reading& first = orders_[order].first;
  Reading changes;
  changes.fields = repeat.fields;
  for (const Spot spot : reference_.differences(first, repeat)) {
    if (!reaches(first, spot) || !reaches(repeat, spot)) continue;
    const std::string_view theirs = reference_.text_in(repeat, spot);
    changes.add(spot, theirs);
    if (spot.kind == Spot::Kind::swapped_lines) {
      racing_lines_.insert({skeleton_at(spot.key), skeleton_at(spot.key - 1)});
    }
  }
  note_lines(repeat);
  ++orders_[order].repeats;
  orders_[order].changes.push_back(std::move(changes));
}

std::uint64_t Variation::skeleton_at(std::uint64_t line) const {
  return reference_.text().lines()[line].skeleton;
}

bool Variation::reaches(const Reading& reading, Spot spot) const {
  if (spot.kind == Spot::Kind::number)
    return !reading.at({Spot::Kind::missing_line, reference_.text().numbers()[spot.key].line});
  if (spot.kind == Spot::Kind::data) return reading.at({}).value_or("").empty();
  return reading.at(spot) != kCutShort;
}

std::vector<std::string_view> Variation::texts_at(Spot spot, bool with_repeats) const {
  std::vector<std::string_view> texts;
  texts.reserve(orders_.size());
  for (const Order& order : orders_) {
    if (reaches(order.first, spot)) texts.push_back(reference_.text_in(order.first, spot));
  }
  for (const Order& order : orders_) {
    for (const Reading& changes : order.changes) {
      if (const auto text = changes.at(spot); text && with_repeats) texts.push_back(*text);
    }
  }
  return texts;
}

std::vector<Spot> Variation::differing() const {
  std::vector<Spot> spots;
  const auto take = [&](const Reading& reading) {
    std::vector<Spot> both;
    std::ranges::set_union(spots, reading.spots(), std::back_inserter(both));
    spots = std::move(both);
  };
  for (const Order& order : orders_) {
    take(order.first);
    std::ranges::for_each(order.changes, take);
  }
  return spots;
}

FieldGap Variation::field_gap(std::uint64_t key) const {
  FieldGap widest;
  const auto take = [&](const Reading& reading) {
    if (const auto found = reading.fields.find(key); found != reading.fields.end())
      widest.widen(found->second);
  };
  for (const Order& order : orders_) {
    take(order.first);
    std::ranges::for_each(order.changes, take);
  }
  return widest;
}

Behaviour Variation::behaviour(Spot spot) const {
  Behaviour found;
  if (clock_.covers(reference_, spot)) return {false, true, true};
  for (const Order& order : orders_) {
    for (const Reading& changes : order.changes) {
      const auto other = changes.at(spot);
      if (!other) continue;
      found.is_noise = found.is_noise || &order != &orders_[0];
      const double gap = spot.kind == Spot::Kind::number
                             ? spread_of({*other, reference_.text_in(order.first, spot)})
                         : spot.kind == Spot::Kind::data
                             ? gap_between(order.first, changes, spot.key)
                             : 0;
      found.noise = std::max(found.noise, gap);
    }
  }
  if (spot.kind == Spot::Kind::swapped_lines) {
    found.is_noise = racing_lines_.contains(skeleton_at(spot.key)) ||
                     racing_lines_.contains(skeleton_at(spot.key - 1));
  }
  found.is_moved = !found.is_noise && !are_all_equal(texts_at(spot));
  if (found.is_noise && found.noise > 0)
    found.is_moved = spread_at(spot) > kAboveNoise * found.noise;
  return found;
}

/// Of a number or a variable, over all runs.
double Variation::spread_at(Spot spot) const {
  if (spot.kind == Spot::Kind::data) return field_gap(spot.key).widest.absolute();
  const auto [least, greatest] = std::ranges::minmax(texts_at(spot), comes_before, printed_value);
  return spread_of({least, greatest});
}

void Variation::note_lines(const Reading& reading) {
  extras_.insert(reading.extras.begin(), reading.extras.end());
  line_counts_.push_back(reference_.changed_line_counts(reading));
}

std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> Variation::line_counts() const {
  std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> ranges;
  for (const auto& counts : line_counts_) {
    for (const auto& [skeleton, count] : counts) {
      const std::uint64_t own = reference_.line_count(skeleton);
      auto& [least, greatest] = ranges.try_emplace(skeleton, own, own).first->second;
      least = std::min(least, count);
      greatest = std::max(greatest, count);
    }
  }
  return ranges;
}

std::vector<Spot> Variation::changes(std::size_t a, std::size_t b) const {
  std::vector<Spot> spots = reference_.differences(reading(a), reading(b));
  std::erase_if(spots, [&](Spot spot) {
    if (!reaches(reading(a), spot) || !reaches(reading(b), spot)) return true;
    const Behaviour found = behaviour(spot);
    if (!found.is_moved || !found.is_noise) return !found.is_moved;
    const double gap = spot.kind == Spot::Kind::data
                           ? gap_between(reading(a), reading(b), spot.key)
                           : spread_of({reference_.text_in(reading(a), spot),
                                        reference_.text_in(reading(b), spot)});
    return gap <= kAboveNoise * found.noise;
  });
  return spots;
}

double Variation::largest_change(std::size_t a, std::size_t b) const {
  double largest = 0;
  for (const Spot spot : changes(a, b)) {
    double change = 0;
    if (spot.kind == Spot::Kind::number) {
      const auto value = [&](std::size_t order) {
        return printed_value(reference_.text_in(reading(order), spot));
      };
      change = ElementGap{{}, value(a), value(b)}.relative();
    } else if (spot.kind == Spot::Kind::data && reading(b).fields.contains(spot.key)) {
      change = reading(b).fields.at(spot.key).worst.relative();
    }
    largest = std::max(largest, change > 0 ? change : 1);
  }
  return largest;
}

bool Variation::is_steady() const {
  const auto is_moved = [&](Spot spot) { return behaviour(spot).is_moved; };
  return noise().empty() && std::ranges::none_of(differing(), is_moved);
}

std::string Variation::noise() const {
  for (const Spot spot : differing()) {
    const Behaviour found = behaviour(spot);
    if (!found.is_noise || found.is_timing || spot.kind == Spot::Kind::swapped_lines) continue;
    const bool is_extra =
        spot.kind == Spot::Kind::extra_line || spot.kind == Spot::Kind::extra_data;
    return is_extra ? '"' + extra(spot).text + '"' : reference_.place_of(spot);
  }
  return "";
}

bool Variation::is_short(Spot spot) const {
  return spot.kind == Spot::Kind::swapped_lines ||
         (spot.kind == Spot::Kind::number && is_short_number(reference_.text().number(spot.key)));
}

std::optional<std::size_t> Variation::doubtful_order() const {
  // A timer that takes more values than this would have shown as noise. One that takes two, evenly,
  // repeats each four times once in 256 tries.
  constexpr std::size_t kFewValues = 3;
  constexpr std::size_t kEnoughRepeats = 4;
  for (const Spot spot : differing()) {
    if (!is_short(spot)) continue;
    if (const Behaviour found = behaviour(spot); !found.is_moved || found.is_noise) continue;
    std::map<std::string_view, std::pair<std::size_t, std::size_t>>
        by_text;  // an order, all repeats
    for (std::size_t order = 0; order < orders_.size(); ++order) {
      if (!reaches(orders_[order].first, spot)) continue;
      auto& seen = by_text.try_emplace(reference_.text_in(orders_[order].first, spot), order, 0)
                       .first->second;
      seen.second += orders_[order].repeats;
    }
    for (const auto& [text, seen] : by_text) {
      if (by_text.size() <= kFewValues && seen.second < kEnoughRepeats) return seen.first;
    }
  }
  return std::nullopt;
}

void Variation::settle_doubts(const std::function<Reading(std::size_t)>& run_again,
                              std::size_t most) {
  for (std::optional<std::size_t> order; most > 0 && (order = doubtful_order()); --most)
    add_repeat(*order, run_again(*order));
}

bool Variation::is_blind() const {
  if (!reference_.selection().test.empty()) return false;
  for (std::size_t id = 0; id < reference_.text().numbers().size(); ++id) {
    if (reference_.selects_number(id) && !behaviour({Spot::Kind::number, id}).is_timing)
      return false;
  }
  for (std::size_t key = 0; key < reference_.items().size(); ++key) {
    const bool has_data = !reference_.items()[key].variable || field_gap(key).elements > 0;
    if (has_data && !behaviour({Spot::Kind::data, key}).is_timing) return false;
  }
  return true;
}

}  // namespace redscope
