#include "analysis/compare/variation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/errors/statistics.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

using enum Spot::Kind;

/// What a reading has for a line that a failed run never reached.
constexpr const char* kCutShort = "cut short";

}  // namespace

Variation::Variation(const RunOutcome& reference, Focus focus)
    : reference_(read_printout(reference.output)),
      ending_(reference.ending),
      focus_(std::move(focus)) {
  if (const auto spot = focus_.number) {
    if (spot->line < reference_.size() && spot->index < reference_[spot->line].numbers.size())
      return;
    throw UserError(fmt::format("line {} of the output has no number {}; redscope vary lists them",
                                spot->line + 1, spot->index + 1));
  }
  const auto matches = [&](const PrintedLine& line) {
    return line.text.find(focus_.match) != std::string::npos;
  };
  if (!focus_.match.empty() && std::ranges::none_of(reference_, matches)) {
    throw UserError(fmt::format("no line of the output holds \"{}\"", focus_.match));
  }
}

bool Variation::is_in_focus(Spot spot) const {
  if (spot.kind == ending) return true;
  if (focus_.is_ending_only) return false;
  if (focus_.number)
    return spot == *focus_.number || spot == Spot{missing_line, focus_.number->line};
  const std::string& text = spot.kind == extra_line ? extra_text(spot) : reference_[spot.line].text;
  return text.find(focus_.match) != std::string::npos;
}

Reading Variation::read(const RunOutcome& outcome) {
  const bool has_failed = outcome.ending != ending_ && !outcome.ending.empty();
  Printout lines = read_printout(outcome.output);
  if (has_failed && !lines.empty() && !outcome.output.ends_with('\n')) lines.pop_back();
  Reading reading;
  if (outcome.ending != ending_) reading[{ending}] = outcome.ending;
  std::vector<bool> is_matched(lines.size());
  const std::vector<std::size_t> partners = align(reference_, lines);
  for (std::size_t line = 0; line < reference_.size(); ++line) {
    if (partners[line] == kNoLine) {
      reading[{missing_line, line}] = has_failed ? kCutShort : "missing";
      continue;
    }
    is_matched[partners[line]] = true;
    for (std::size_t i = 0; i < reference_[line].numbers.size(); ++i) {
      std::string theirs = lines[partners[line]].number(i);
      if (theirs != reference_[line].number(i)) reading[{number, line, i}] = std::move(theirs);
    }
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (is_matched[line]) continue;
    extra_texts_.try_emplace(lines[line].skeleton, lines[line].text);
    reading[{extra_line, lines[line].skeleton}] += '+';
  }
  return reading;
}

void Variation::add_repeat_of_reference(const RunOutcome& outcome) {
  unsteady_in_reference_.merge(read(outcome));
  ++repeats_[kReferenceOrder];
}

void Variation::note_noise(const Reading& a, const Reading& b) {
  for (const Reading* one : {&a, &b}) {
    for (const auto& [spot, value] : *one) {
      if (value_in(a, spot) != value_in(b, spot)) noise_.insert(spot);
    }
  }
}

void Variation::add_order(Reading reading, const std::optional<Reading>& repeat) {
  if (repeat) note_noise(reading, *repeat);
  repeats_[orders_.size()] = repeat ? 1 : 0;
  orders_.push_back(std::move(reading));
}

bool Variation::is_coarse(Spot spot) const {
  return spot.kind == number && significant_places(value_in({}, spot)).size() <= 3;
}

std::optional<std::size_t> Variation::doubtful_order() const {
  constexpr std::size_t kFew = 3;
  constexpr std::size_t kEnoughRepeats = 4;
  for (const Spot& spot : moved()) {
    if (!is_coarse(spot)) continue;
    std::map<std::string, std::pair<std::size_t, std::size_t>>
        by_value;  // an order, and all repeats
    for (const auto& [order, repeats] : repeats_) {
      if (order == kReferenceOrder && unsteady_in_reference_.contains(spot)) continue;
      const std::string value =
          order == kReferenceOrder ? value_in({}, spot) : value_in(orders_[order], spot);
      by_value.try_emplace(value, order, 0).first->second.second += repeats;
    }
    for (const auto& [value, seen] : by_value) {
      if (by_value.size() <= kFew && seen.second < kEnoughRepeats) return seen.first;
    }
  }
  return std::nullopt;
}

void Variation::settle_doubts(const std::function<RunOutcome(std::size_t)>& run_again,
                              std::size_t most) {
  for (std::optional<std::size_t> order; most > 0 && (order = doubtful_order()); --most) {
    if (order == kReferenceOrder) {
      add_repeat_of_reference(run_again(*order));
    } else {
      note_noise(orders_[*order], read(run_again(*order)));
      ++repeats_[*order];
    }
  }
  // Another reducer takes another time, so a timer may set the library's own order apart every
  // time.
  for (const Spot& spot : moved()) {
    const auto is_as_first = [&](const Reading& order) {
      return value_in(order, spot) == value_in(orders_[0], spot);
    };
    const bool is_fraction = value_in({}, spot).find('.') != std::string::npos;
    if (is_coarse(spot) && is_fraction && std::ranges::all_of(orders_, is_as_first))
      noise_.insert(spot);
  }
}

std::string Variation::value_in(const Reading& reading, Spot spot) const {
  if (const auto found = reading.find(spot); found != reading.end()) return found->second;
  return spot.kind == number   ? reference_[spot.line].number(spot.index)
         : spot.kind == ending ? ending_
                               : "";
}

std::vector<std::string> Variation::values_at(Spot spot) const {
  std::vector<std::string> values;
  if (!unsteady_in_reference_.contains(spot) || is_noise(spot))
    values.push_back(value_in({}, spot));
  for (const Reading& order : orders_) {
    const bool lacks_line = spot.kind == number && order.contains({missing_line, spot.line});
    if (std::string value = value_in(order, spot); !lacks_line && value != kCutShort)
      values.push_back(std::move(value));
  }
  return values;
}

bool Variation::is_blind() const {
  if (focus_.is_ending_only) return is_noise({ending});
  for (std::size_t line = 0; line < reference_.size(); ++line) {
    for (std::size_t index = 0; index < reference_[line].numbers.size(); ++index) {
      if (is_in_focus({number, line, index}) && !is_noise({number, line, index})) return false;
    }
  }
  return true;
}

std::set<Spot> Variation::moved() const {
  std::set<Spot> spots;
  for (const Reading& order : orders_) {
    for (const auto& difference : order) spots.insert(difference.first);
  }
  std::erase_if(spots, [&](Spot spot) {
    if (is_noise(spot) || !is_in_focus(spot)) return true;
    const std::vector<std::string> values = values_at(spot);
    return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
  });
  return spots;
}

int common_digits(const std::vector<std::string>& numbers) {
  Outcomes values;
  std::size_t printed = 1;
  for (const std::string& text : numbers) {
    values.push_back({printed_value(text), "1"});
    printed = std::max(printed, significant_places(text).size());
  }
  std::ranges::sort(values, comes_before, &Outcome::value);
  const int shared = values.empty() ? 0 : shared_digits(values, FloatType::f64);
  return std::min(shared, static_cast<int>(printed));
}

}  // namespace redscope
