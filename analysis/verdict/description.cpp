#include "analysis/verdict/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/printed_number.hpp"
#include "analysis/verdict/numbers_to_judge.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

using ValueKind = Value::Kind;

constexpr std::size_t kPointsInCurve = 300;  // about one for each two pixels

std::string escaped(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (contains(R"(\^$.|?*+()[]{})", letter)) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

/// For grep -E: the line's words, with any numbers and blanks between them. It ends after the first
/// few words, since those tell it from others.
std::string pattern_of_line(std::string_view line) {
  constexpr std::size_t kEnoughLetters = 24;
  Printout text;
  text.add({""}, std::string(line) + "\n");
  const Printout::Line& only = text.lines()[0];
  const char* const any_number = "[-+.,0-9eEdD ]+";
  std::string pattern = "^[[:space:]]*";
  std::size_t letters = 0;
  for (std::size_t i = 0; i <= only.numbers; ++i) {
    std::string_view words = trim(text.before_number(only, i));
    // What follows a date is not fixed.
    const std::size_t digit =
        only.has_date ? words.find_first_of("0123456789") : std::string_view::npos;
    if (digit != std::string_view::npos)
      return pattern + escaped(words.substr(0, words.find_last_of(":=", digit) + 1)) +
             ".*([0-9]:[0-9]|[0-9]{4}[-/][0-9])";
    for (std::size_t at = 0, end = 0; at < words.size();
         at = std::min(words.find_first_not_of(" \t", end), words.size())) {
      end = std::min(words.find_first_of(" \t", at), words.size());
      pattern += (at > 0 ? "[[:space:]]+" : "") + escaped(words.substr(at, end - at));
      letters +=
          static_cast<std::size_t>(std::ranges::count_if(words.substr(at, end - at), is_letter));
      if (letters >= kEnoughLetters) break;
    }
    if (letters >= kEnoughLetters) break;
    if (i == only.numbers) pattern += pattern.ends_with(any_number) ? "$" : " *$";
    if (i == only.numbers) break;
    if (!std::isfinite(printed_value(text.number(i)))) {
      pattern += " *[^ ]+ *";
    } else if (!pattern.ends_with(any_number)) {
      pattern += any_number;
    }
  }
  if (!contains(line, '\t')) replace_all(pattern, "[[:space:]]", " ");
  if (contains(line, '\t')) replace_all(pattern, "dD ]", "dD[:space:]]");
  return pattern;
}

std::string pattern_of_name(const std::string& name) {
  std::string pattern = escaped(name);
  for (const std::string_view mark : {kSettingMark, kRankMark})
    replace_all(pattern, escaped(mark), ".+");
  return "^" + pattern + "$";
}

/// The worst value of each stretch, and the marked one itself.
GapCurve curve_of(std::string along,
                  const std::vector<std::pair<std::uint64_t, const Value*>>& values,
                  const Value* marked) {
  GapCurve curve{std::move(along), {}, {}};
  const std::uint64_t stretch = values.empty() ? 1 : values.back().first / kPointsInCurve + 1;
  bool is_kept = false;
  std::uint64_t last = 0;
  for (const auto& [at, value] : values) {
    const double size = value->size > 0 ? value->size : std::abs(value->other);
    const bool is_drawn = value->is_computed() && value->yardstick && value->has_digits();
    if (value != marked && (!is_drawn || !(size > 0))) continue;
    const std::array point{static_cast<double>(at), value->gap() / size,
                           value->allowed() / kYardsticksAllowed / size};
    const bool is_new = curve.points.empty() || at / stretch != last;
    if (is_new) curve.points.push_back(point);
    std::array<double, 3>& worst = curve.points.back();
    is_kept = is_kept && !is_new;
    if (value == marked || (!is_kept && point[1] * worst[2] > worst[1] * point[2])) worst = point;
    if (value == marked) curve.verdict_at = point[0];
    is_kept = is_kept || value == marked;
    last = at / stretch;
  }
  return curve;
}

}  // namespace

Landmark Description::call_landmark(const Value& value) const {
  const SequencedCall& sequenced = calls_.sequence().calls[value.place];
  const DescribedCall call = sequenced.describe(value.part);
  const std::string element =
      call.count > 1 ? fmt::format(", element {} of {}", call.element, call.count) : "";
  const auto text = [&](double x) {
    return sequenced.row->is_single ? fmt::format("{}", static_cast<float>(x))
                                    : fmt::format("{}", x);
  };
  return {.place = fmt::format("reduction {} ({}{})", call.number, call.call, element),
          .site = call.site,
          .call = call.number,
          .stack = call.stack,
          .reference = text(value.reference),
          .other = text(value.other)};
}

/// The text of a printed value's line, or the name of what the first run lacks.
std::string Description::line_of(const Value& value) const {
  const Printout& text = reference_->text();
  if (value.kind == ValueKind::number)
    return std::string(text.line(text.numbers()[value.place].line));
  if (value.spot.kind == Spot::Kind::missing_line) return std::string(text.line(value.spot.key));
  return value.farthest->reading.extras.at(value.spot.key).text;
}

Landmark Description::landmark_of(const Value& value) const {
  Landmark found;
  const Spot spot = value.spot;
  if (value.kind == ValueKind::call) {
    found = call_landmark(value);
  } else if (spot.kind == Spot::Kind::data) {
    const DataItem& item = reference_->items()[spot.key];
    found.place = reference_->name_of(item) + index_text(value.index);
    found.file = reference_->outputs().data[item.file].name;
    // Why its elements were not compared, such as "of the shape [3]".
    const auto why = value.farthest == nullptr ? std::nullopt : value.farthest->reading.at(spot);
    if (why && !why->empty() && is_letter(why->front())) found.place += fmt::format(", {}", *why);
  } else if (spot.kind == Spot::Kind::extra_data) {
    found.place = found.file = line_of(value);
  } else if (spot.kind == Spot::Kind::extra_line) {
    found.file = value.farthest->reading.extras.at(spot.key).source;
    found.place =
        fmt::format("a further line{} (\"{:.60}\")",
                    found.file == kStdout ? "" : " in " + found.file, trim(line_of(value)));
  } else {
    const Printout& text = reference_->text();
    const std::size_t line =
        value.kind == ValueKind::number ? text.numbers()[spot.key].line : spot.key;
    const TextSource& source = source_of(text.sources(), line);
    found.place = fmt::format("{} (\"{:.60}\")", reference_->place_of(spot), trim(line_of(value)));
    found.file = source.name;
    found.line = line - source.first_line + 1;
  }
  if (value.kind > ValueKind::element || !value.differs()) return found;
  if (value.kind != ValueKind::call) {
    const bool is_single = value.kind == ValueKind::element &&
                           reference_->items()[value.place].variable->type == FloatType::f32;
    const auto text = [&](double x) {
      return is_single ? fmt::format("{}", static_cast<float>(x)) : fmt::format("{}", x);
    };
    found.reference = text(value.reference);
    found.other = text(value.other);
  }
  const double size = value.size > 0 ? value.size : std::abs(value.other);
  if (!(size > 0) || value.is_exact) return found;
  found.gap = value.gap() / size;
  if (value.yardstick) {
    found.ratio = value.ratio();
    found.yardstick = value.allowed() / kYardsticksAllowed / size;
  } else if (value.widest) {
    found.yardstick = value.widest->drift / size;
  }
  return found;
}

/// The value of --ignore that sets it aside.
std::string Description::pattern_for(const Value& value) const {
  if (value.kind == ValueKind::call) return calls_.sequence().calls[value.place].site->id;
  if (value.spot.kind == Spot::Kind::data) {
    const DataItem& item = reference_->items()[value.spot.key];
    return pattern_of_name(item.variable ? item.variable->name : reference_->name_of(item));
  }
  if (value.spot.kind == Spot::Kind::extra_data) return pattern_of_name(line_of(value));
  // Rows without words cannot be told from other rows, so their file must go.
  const std::string file = landmark_of(value).file;
  const std::string line = line_of(value);
  const bool is_row =
      std::ranges::none_of(line, [](char c) { return is_letter(c) && !contains("eEdD", c); });
  return is_row && file != kStdout && file != kStderr && value.may_be_layout
             ? pattern_of_name(file)
             : pattern_of_line(line);
}

void Description::list_differences(const Decision& decision, const Uncompared& uncompared,
                                   ExplainResult& result) const {
  std::set<std::string> patterns;
  const auto suggest = [&](const std::string& pattern) {
    if (patterns.insert(pattern).second)
      result.suggested.insert(result.suggested.end(), {"--ignore", pattern});
  };
  const auto has = [&](Why reason) {
    return std::ranges::count(decision.grounds, reason, &Ground::reason) > 0;
  };
  std::set<std::pair<Finding, std::uint64_t>> columns;
  std::set<std::pair<Finding, std::string>> listed;
  for (const Value& value : values_) {
    // A figure that no rounding mode makes repeat, such as one from the cycle counter.
    const bool is_noise = value.finding == Finding::unmeasured && value.noise > value.gap() / 10;
    const bool is_open = value.finding == Finding::unsettled || is_noise;
    if (!is_open && value.finding != Finding::unused) continue;
    const Finding finding = is_open ? Finding::unsettled : Finding::unused;
    if (value.kind <= ValueKind::number && !columns.emplace(finding, value.column).second) continue;
    const std::string pattern = pattern_for(value);
    if (!listed.emplace(finding, pattern).second) continue;
    Landmark landmark = landmark_of(value);
    landmark.is_noise = value.noise > 0;
    (is_open ? result.unsettled : result.unused).push_back(std::move(landmark));
    if (is_open && decision.verdict == Explanation::inconclusive) suggest(pattern);
  }
  if (has(Why::unpaired_calls)) {
    for (const SiteSummary* site : uncompared.unpaired_sites) {
      result.unsettled.push_back(
          {.place = "unpaired calls of " + site->call + " (site " + site->id + ")",
           .site = site->id,
           .stack = site->stack});
      suggest(site->id);
    }
  }
  if (has(Why::uncovered_calls)) std::ranges::for_each(uncompared.uncovered_names, suggest);
}

void Description::count(const Uncompared& uncompared, ExplainResult& result) const {
  std::set<std::size_t> calls;
  std::set<std::size_t> variables;
  std::size_t timings = 0;
  std::size_t without_digits = 0;
  // Not only with the first setting's repeats.
  const auto is_shared = [&](std::size_t call) {
    return experiments_.settings.size() == 1 ||
           std::ranges::any_of(std::span(experiments_.settings).subspan(1),
                               [&](const SettingRuns& runs) {
                                 return calls_.partners_in(*runs.first).of[call] != nullptr;
                               });
  };
  for (const Value& value : values_) {
    timings += value.follows_clock ? 1 : 0;
    without_digits += value.finding == Finding::no_digits ? 1 : 0;
    if (value.follows_clock) continue;
    if (value.kind == ValueKind::call && is_shared(value.place)) calls.insert(value.place);
    if (value.kind == ValueKind::element) variables.insert(value.place);
    if (value.kind == ValueKind::number) ++result.judged_numbers;
    const bool is_within =
        value.finding == Finding::rounding || value.finding == Finding::no_digits;
    if (!is_within || value.gap() == 0 || !value.is_computed() || value.gap() > value.allowed())
      continue;
    if (value.drift > 0)
      result.largest_ratio = std::max(result.largest_ratio.value_or(0), value.ratio());
    if (value.kind == ValueKind::call) continue;
    const double error = std::clamp(*value.yardstick, value.gap(), 10 * value.gap());
    const auto digits =
        static_cast<std::uint64_t>(digits_in_common(value.reference, value.reference + error));
    if (result.digits && *result.digits <= digits) continue;
    result.digits = digits;
    result.least_steady = landmark_of(value).place;
  }
  result.judged_calls = calls.size();
  result.judged_numbers += variables.size() + steady_numbers_beside(values_, experiments_);
  const auto note = [&](std::uint64_t count, const char* noun, const char* why) {
    if (count > 0) result.set_aside.push_back(counted(count, noun) + why);
  };
  note(timings, "value", " that the clock alone changes");
  note(without_digits, "value", " in which rounding leaves no digit");
  note(uncompared.coverage.unpaired_calls, "reduction", " with no partner in the other run");
  note(uncompared.before_restart, "reduction", " that only one run makes, before the restart");
  note(uncompared.past_window, "reduction", " past those that are kept in full");
}

void Description::find_last_agreement(const Value& value, ExplainResult& result) const {
  for (const Value* before = &value; before-- != values_.data();) {
    const bool is_earlier = before->kind < value.kind || before->place < value.place;
    if (!before->is_result || !is_earlier || before->kind == ValueKind::element) continue;
    const Landmark place = landmark_of(*before);
    result.last_agreement = place.place;
    result.last_stack = place.stack;
    return;
  }
}

void Description::draw(const Value* marked, ExplainResult& result) const {
  std::vector<std::pair<std::uint64_t, const Value*>> calls;
  std::vector<std::pair<std::uint64_t, const Value*>> lines;
  std::optional<std::string> file;
  if (marked != nullptr && marked->kind == ValueKind::number) file = landmark_of(*marked).file;
  for (const Value& value : values_) {
    if (value.kind == ValueKind::call)
      calls.emplace_back(calls_.sequence().calls[value.place].number, &value);
    if (value.kind != ValueKind::number || (!value.is_computed() && &value != marked)) continue;
    const std::size_t line = reference_->text().numbers()[value.place].line;
    const TextSource& source = source_of(reference_->text().sources(), line);
    if (!file) file = source.name;
    if (source.name == file) lines.emplace_back(line - source.first_line + 1, &value);
  }
  std::ranges::stable_sort(calls, {}, &decltype(calls)::value_type::first);
  result.curves = {curve_of("reduction", calls, marked),
                   curve_of("line of " + file.value_or(""), lines, marked)};
  std::erase_if(result.curves, [](const GapCurve& curve) { return curve.points.empty(); });
  if (marked == nullptr || marked->kind != ValueKind::element) return;
  const DataItem& item = reference_->items()[marked->place];
  VariedData& field = result.field.emplace();
  field.file = reference_->outputs().data[item.file].name;
  field.variable = item.variable->name;
  field.shape = item.variable->shape;
  field.gap = marked->farthest->reading.fields.at(marked->place);
  field.gap.worst = {marked->index, marked->reference, marked->other};
}

void Description::fill(const Decision& decision, const Uncompared& uncompared,
                       ExplainResult& result) const {
  result.verdict = decision.verdict;
  result.verdict_on_results = decision.verdict_on_results;
  result.grounds = decision.grounds;
  result.has_loose_extremes =
      std::ranges::count(result.grounds, Why::loose_extreme, &Ground::reason) > 0;
  const Why weightiest = decision.grounds.empty() ? Why::unsettled : decision.grounds[0].reason;
  const bool is_by_value = !proves_fault(weightiest) || weightiest == Why::beyond_rounding;
  if (const auto defect = library_defect(experiments_)) {
    result.first = {.place = fmt::format("call {} of {}", defect->call, defect->site->call),
                    .site = defect->site->id,
                    .call = defect->call,
                    .stack = defect->site->stack,
                    .reference = defect->expected.empty() ? "" : defect->expected + " exactly",
                    .other = defect->got};
  } else if (decision.at != nullptr && (is_by_value || decision.at->finding == Finding::beyond)) {
    result.first = landmark_of(*decision.at);
    if (decision.at->finding == Finding::beyond) find_last_agreement(*decision.at, result);
  }
  list_differences(decision, uncompared, result);
  count(uncompared, result);
  draw(decision.at, result);
}

}  // namespace redscope
