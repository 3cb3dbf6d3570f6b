// Puts what a Judge has measured into words and curves.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/gauging.hpp"
#include "analysis/compare/printed_number.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

constexpr std::size_t kPointsInCurve = 300;  // about one for each two pixels

GapCurve curve_of(const char* along, const std::vector<GaugedValue>& values,
                  const GaugedValue* marked) {
  GapCurve curve{along, {}, {}};
  const std::size_t stretch = values.empty() ? 1 : values.back().place / kPointsInCurve + 1;
  for (const GaugedValue& value : values) {
    if (!value.is_measured || value.size == 0 || Judge::is_count(value)) continue;
    const auto at = static_cast<double>(value.place - value.place % stretch);
    const std::array point{at, value.gap() / value.size,
                           value.allowed() / kYardsticksAllowed / value.size};
    if (curve.points.empty() || curve.points.back()[0] != at) curve.points.push_back(point);
    std::array<double, 3>& worst = curve.points.back();
    if (point[1] * worst[2] > worst[1] * point[2]) worst = point;
    if (&value == marked) curve.verdict_at = at;
  }
  return curve;
}

}  // namespace

std::string some_places(std::vector<std::string> places) {
  places.erase(std::unique(places.begin(), places.end()), places.end());
  std::string text;
  for (std::size_t i = 0; i < std::min<std::size_t>(places.size(), 3); ++i)
    text += fmt::format("{}{:.80}", i > 0 ? ", " : "", places[i]);
  return text + (places.size() > 3 ? fmt::format(" and {} more", places.size() - 3) : "");
}

Landmark Judge::call_landmark(const GaugedValue& value) const {
  const DescribedCall call = calls_.calls[value.place].describe(value.part);
  const std::string element =
      call.count > 1 ? fmt::format(", element {} of {}", call.element, call.count) : "";
  const bool is_single = calls_.calls[value.place].row->is_single;
  const auto text = [&](double x) {
    return is_single ? fmt::format("{}", static_cast<float>(x)) : fmt::format("{}", x);
  };
  return {fmt::format("reduction {} ({}{})", call.number, call.call, element),
          call.site,
          call.number,
          call.stack,
          "",
          {},
          text(value.reference),
          text(value.other),
          value.ratio()};
}

Landmark Judge::output_landmark(const GaugedValue& value, const Gauging& gauging) const {
  Landmark found{"",
                 "",
                 0,
                 {},
                 "",
                 {},
                 fmt::format("{}", value.reference),
                 fmt::format("{}", value.other),
                 value.ratio()};
  if (!gauging.tiles.empty() && &value >= gauging.tiles.data() && &value <= &gauging.tiles.back()) {
    const DataItem& item = reference_->items()[value.place];
    found.place = reference_->name_of(item) + index_text(gauging.indices[value.part]);
    found.file = reference_->outputs().data[item.file].name;
    return found;
  }
  const Printout& text = reference_->text();
  const std::size_t line = text.numbers()[value.place].line;
  const TextSource& source = source_of(text.sources(), line);
  found.place =
      fmt::format("{} (\"{:.60}\")", reference_->place_of({Spot::Kind::number, value.place}),
                  trim(text.line(line)));
  found.file = source.name;
  found.line = line - source.first_line + 1;
  return found;
}

void Judge::describe(const Gauging& gauging, ExplainResult& result) const {
  const auto is_judged = [](const GaugedValue& value) {
    return value.grade != GaugedValue::Grade::unjudged || !value.differs();
  };
  std::set<std::size_t> calls;
  for (const GaugedValue& value : gauging.calls) {
    if (is_judged(value)) calls.insert(value.place);
  }
  result.judged_calls = calls.size();
  result.judged_numbers =
      static_cast<std::uint64_t>(std::ranges::count_if(gauging.numbers, is_judged));
  const std::size_t unjudged = gauging.numbers.size() - result.judged_numbers;
  if (reference_ != nullptr) result.judged_numbers += reference_->items().size();
  result.set_aside.clear();
  const auto note = [&](std::size_t count, const char* noun, const std::string& why) {
    if (count > 0) result.set_aside.push_back(counted(count, noun) + why);
  };
  note(gauging.timings, "printed timing", "");
  note(timed_columns_.size(), "reduced value", " with no two runs alike, taken for timings");
  note(counting_columns_.size(), "reduced count", ", such as of ghost cells");
  if (!gauging.about_the_launch.empty())
    result.set_aside.push_back("what describes the launch or the decomposition, in " +
                               some_places(gauging.about_the_launch));
  note(unrounded_calls_, "reduction", " of integers, minima, maxima or raw bytes");
  note(calls_.left_out, "reduction",
       has_one_rank_count_ ? " past those that are kept in full"
                           : " on some of the ranks only, or past those that are kept in full");
  note(calls_.calls.size() - calls.size(), "reduction",
       gauging.loss ? " with no partner in the other run, or with no digit left"
                    : " with no partner in the other run");
  note(unjudged, "printed number", " with no digit left");
  if (!gauging.unmeasured.empty())
    result.set_aside.push_back("lines that rounding adds or drops too, such as " +
                               some_places({gauging.unmeasured[0]}));
  result.largest_ratio.reset();
  result.digits.reset();
  for (const auto* values : {&gauging.calls, &gauging.numbers, &gauging.tiles}) {
    for (const GaugedValue& value : *values) {
      if (value.gap() == 0) continue;
      if (value.grade == GaugedValue::Grade::within && value.drift > 0)
        result.largest_ratio = std::max(result.largest_ratio.value_or(0), value.ratio());
      if (values == &gauging.calls) continue;
      const auto digits = static_cast<std::uint64_t>(digits_in_common(
          value.reference,
          value.reference + std::clamp(value.scatter, value.gap(), 10 * value.gap())));
      if (result.digits && *result.digits <= digits) continue;
      result.digits = digits;
      result.least_steady = output_landmark(value, gauging).place;
    }
  }
}

void Judge::draw_curves(const Gauging& gauging, const GaugedValue* marked, ExplainResult& result) {
  result.curves = {curve_of("reduction", gauging.calls, marked),
                   curve_of("printed number", gauging.numbers, marked)};
  std::erase_if(result.curves, [](const GapCurve& curve) { return curve.points.empty(); });
}

}  // namespace redscope
