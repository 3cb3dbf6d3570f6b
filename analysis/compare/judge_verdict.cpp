#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/gauging.hpp"
#include "analysis/compare/printed_number.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

using Grade = GaugedValue::Grade;

constexpr std::size_t kPointsInCurve = 300;  // about one for each two pixels

std::string plural(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool differs(const GaugedValue& value) { return bits(value.reference) != bits(value.other); }

double ratio_of(const GaugedValue& value) {
  return value.gap() / (value.allowed() / kYardsticksAllowed);
}

template <class Holds>
const GaugedValue* first_that(const std::vector<GaugedValue>& values, Holds holds) {
  const auto found = std::ranges::find_if(values, holds);
  return found == values.end() ? nullptr : &*found;
}

GapCurve curve_of(const char* along, const std::vector<GaugedValue>& values,
                  const GaugedValue* marked) {
  GapCurve curve{along, {}, {}};
  const std::size_t stretch = values.empty() ? 1 : values.back().place / kPointsInCurve + 1;
  for (const GaugedValue& value : values) {
    if (!value.is_measured || value.size == 0 || Judge::is_count(value)) continue;
    const auto at = static_cast<double>(value.place / stretch * stretch);
    const std::array point{at, value.gap() / value.size,
                           value.allowed() / kYardsticksAllowed / value.size};
    if (curve.points.empty() || curve.points.back()[0] != at) curve.points.push_back(point);
    std::array<double, 3>& worst = curve.points.back();
    if (point[1] * worst[2] > worst[1] * point[2]) worst = point;
    if (&value == marked) curve.verdict_at = at;
  }
  return curve;
}

/// What the two values themselves show.
std::string pattern_in(const GaugedValue& value, const std::vector<const JudgedRun*>& ordinary) {
  constexpr double kSameRatio = 1e-4;  // six printed digits leave this much
  const double ours = ordinary[0]->observed.run.ranks;
  for (const JudgedRun* run : ordinary) {
    const double theirs = run->observed.run.ranks;
    const double growth = value.other / value.reference;
    if (theirs != ours && std::abs(growth * ours / theirs - 1) < kSameRatio)
      return "It grows in proportion to the rank count, as if every rank added the whole.";
    if (theirs != ours && std::abs(growth * theirs / ours - 1) < kSameRatio)
      return "It shrinks in proportion to the rank count, as one rank's share does.";
  }
  return "";
}

/// A wrong result from the library, in any run.
std::optional<Landmark> library_defect(const std::vector<const JudgedRun*>& runs,
                                       std::string& reason) {
  for (const JudgedRun* run : runs) {
    for (const SequencedCall& call : CallSequence(run->observed, false).calls) {
      if (!call.row->is_beyond_rounding && !call.row->ranks_disagree) continue;
      reason = call.row->is_beyond_rounding
                   ? "The MPI library gave a sum that no order of additions gives."
                   : "The MPI library gave the ranks different bits, which MPI forbids.";
      const WorstSum worst = call.site->errors ? call.site->errors->worst : WorstSum();
      return Landmark{fmt::format("reduction {} ({})", call.number, call.site->call),
                      call.site->id,
                      call.number,
                      call.site->stack,
                      "",
                      {},
                      fmt::format("{} exactly", worst.exact),
                      fmt::format("{}", worst.result),
                      {}};
    }
    for (const SiteSummary& site : run->observed.seen.sites) {  // past the calls that were kept
      if (!site.errors || (!site.errors->beyond_rounding && site.errors->ranks_agree)) continue;
      reason = "The MPI library gave a wrong result; redscope observe shows it.";
      return Landmark{"a call of " + site.call,
                      site.id,
                      site.errors->worst.call,
                      site.stack,
                      "",
                      {},
                      "",
                      "",
                      {}};
    }
    for (const WrongResult& wrong : run->observed.seen.wrong_results) {
      reason = "The MPI library gave a sum that no order of additions gives.";
      return Landmark{fmt::format("call {} of {}", wrong.call, wrong.site.call),
                      wrong.site.id,
                      wrong.call,
                      wrong.site.stack,
                      "",
                      {},
                      wrong.expected + " exactly",
                      wrong.got,
                      {}};
    }
  }
  return std::nullopt;
}

std::string some_places(std::vector<std::string> places) {
  places.erase(std::unique(places.begin(), places.end()), places.end());
  std::string text;
  for (std::size_t i = 0; i < std::min<std::size_t>(places.size(), 3); ++i)
    text += fmt::format("{}{:.80}", i > 0 ? ", " : "", places[i]);
  return text + (places.size() > 3 ? fmt::format(" and {} more", places.size() - 3) : "");
}

}  // namespace

bool Judge::is_count(const GaugedValue& value) {
  // Whole numbers, and those divided by a power of two, such as megabytes.
  const auto is_short = [&](double x) { return static_cast<float>(x) == x || std::trunc(x) == x; };
  const bool is_double = value.floor < 1e-10 * value.size;
  const auto is_exact = [&](double x) {
    return std::isfinite(x) && (is_double ? is_short(x) : std::trunc(x) == x);
  };
  return differs(value) && value.drift == 0 && is_exact(value.reference) && is_exact(value.other);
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
          ratio_of(value)};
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
                 ratio_of(value)};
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
    return value.grade != Grade::unjudged || !differs(value);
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
    if (count > 0) result.set_aside.push_back(plural(count, noun) + why);
  };
  note(gauging.timings, "printed timing", "");
  note(timed_columns_.size(), "reduced value", " with no two runs alike, taken for timings");
  note(counting_columns_.size(), "reduced count",
       " with no effect on the output, such as of ghost cells");
  if (!gauging.about_the_launch.empty())
    result.set_aside.push_back("what describes the launch or the decomposition, in " +
                               some_places(gauging.about_the_launch));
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
      if (value.grade == Grade::within && value.drift > 0)
        result.largest_ratio = std::max(result.largest_ratio.value_or(0), ratio_of(value));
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

/// The first value of a grade: among the reductions if there is one, and else among the outputs.
std::optional<Judge::Located> Judge::locate(
    const Gauging& gauging, const std::function<bool(const GaugedValue&)>& holds) const {
  if (const auto* value = first_that(
          gauging.calls, [&](const GaugedValue& one) { return holds(one) && !is_count(one); }))
    return Located{value, &gauging.calls, call_landmark(*value)};
  for (const auto* values : {&gauging.numbers, &gauging.tiles}) {
    const GaugedValue* const value = first_that(*values, holds);
    if (value == nullptr) continue;
    // A count matters once it shows in the output.
    const auto* source = first_that(gauging.calls, [&](const GaugedValue& one) {
      return is_count(one) &&
             std::abs(one.other * value->reference / (one.reference * value->other) - 1) < 1e-5;
    });
    return source != nullptr && value->gap() > 1e-4 * value->size
               ? Located{source, &gauging.calls, call_landmark(*source)}
               : Located{value, values, output_landmark(*value, gauging)};
  }
  return std::nullopt;
}

void Judge::explain_excess(const Gauging& gauging, const Located& excess,
                           ExplainResult& result) const {
  const GaugedValue& value = *excess.value;
  const bool is_call = excess.among == &gauging.calls;
  if (const std::string pattern = pattern_in(value, gauging.ordinary); !pattern.empty())
    result.reasons.push_back(pattern);
  const auto exceeds = [&](const GaugedValue& one) {
    return one.place == value.place && one.grade > Grade::within;
  };
  const bool is_alone =
      excess.among != &gauging.numbers && std::ranges::count_if(*excess.among, exceeds) == 1;
  if (is_alone && is_call && calls_.calls[value.place].row->count > 1)
    result.reasons.emplace_back("The rest of that call is within rounding.");
  if (is_alone && !is_call)
    result.reasons.emplace_back("The gap is confined to that element, or to its tile.");
  if (!is_call && !gauging.calls.empty())
    result.reasons.emplace_back("No sum across ranks shows it.");
  const auto agrees = [&](const GaugedValue& one) {
    return one.place < value.place && one.grade == Grade::within;
  };
  const auto last = std::find_if(
      std::make_reverse_iterator(excess.among->begin() + (&value - excess.among->data())),
      excess.among->rend(), agrees);
  if (last != excess.among->rend() && excess.among != &gauging.tiles) {
    const Landmark place = is_call ? call_landmark(*last) : output_landmark(*last, gauging);
    result.last_agreement = place.place;
    result.last_stack = place.stack;
  } else if (!is_call && !gauging.calls.empty()) {
    result.last_agreement = "the last reduction";
  }
}

/// Why a gap that no value shows to be a bug is still not shown to be rounding; empty if it is.
std::string Judge::doubt_of_rounding(const Gauging& gauging, ExplainResult& result) const {
  const auto doubt = [&](const std::optional<Located>& at, const std::string& text) {
    if (at) result.first = at->landmark;
    return text;
  };
  const auto is_doubtful = [](const GaugedValue& one) { return one.grade == Grade::doubtful; };
  const auto doubt_at_call = [&](const GaugedValue& value, const char* text) {
    result.first = call_landmark(value);
    return text;
  };
  if (const auto* value = first_that(gauging.calls, is_doubtful);
      value != nullptr && calls_.calls[value->place].groups > 0 && !is_count(*value))
    return doubt_at_call(*value,
                         "A sum over only some of the ranks differs by more than rounding. That is "
                         "a bug if its groups hold the same data in both runs. Print more digits.");
  if (const auto* value = leap_under_yardstick(gauging.calls))
    return doubt_at_call(*value,
                         "The gap leaps up, but another rounding mode changes this program so much "
                         "that it gives no yardstick for that. redscope diff shows the leap.");
  constexpr const char* kMixedTypes =
      "The gap is that of rounding to float, in a program of doubles. If it is not meant to mix "
      "the two, look for a float variable or message before this point.";
  if (const auto* value = rounded_as_float(gauging.calls, gauging.first_branch))
    return doubt_at_call(*value, kMixedTypes);
  if (const auto* value =
          gauging.first_branch == SIZE_MAX ? rounded_unevenly(gauging.numbers) : nullptr) {
    result.first = output_landmark(*value, gauging);
    return kMixedTypes;
  }
  if (const auto at = locate(gauging, is_doubtful))
    return doubt(at,
                 "The gap is somewhat more than rounding usually makes, but too little to call a "
                 "bug. Try another pair of settings.");
  if (!gauging.unexplained.empty()) {
    return fmt::format(
        "The runs differ in {}, which has no size to measure. If it is meant to differ, leave it "
        "out with --ignore.",
        some_places(gauging.unexplained));
  }
  // Rounding tips a last digit only as often as it is a part of that digit.
  constexpr double kRarest = 1e-4;
  double largest_share = 0;
  for (const GaugedValue& value : gauging.calls)
    largest_share = std::max(largest_share, value.size > 0 ? value.allowed() / value.size : 0);
  const auto is_tipped = [&](const GaugedValue& one) {
    return one.gap() > 0 && one.drift == 0 && one.slack > 0 &&
           std::trunc(one.reference) != one.reference && largest_share > 0 &&
           largest_share * one.size < kRarest * one.slack;
  };
  if (const auto* value = first_that(gauging.numbers, is_tipped)) {
    result.first = output_landmark(*value, gauging);
    return "A number differs in its last printed digit, far above where the reductions do. Print "
           "more digits.";
  }
  const auto is_evidence = [](const GaugedValue& one) {
    return differs(one) && one.grade == Grade::within &&
           (one.gap() == 0 || one.allowed() < one.size || one.drift == 0);
  };
  if (locate(gauging, is_evidence)) return "";
  return doubt(locate(gauging, differs),
               "Rounding alone takes all the digits of what differs, so the gap proves nothing. "
               "Try a shorter run, or print a value from early on.");
}

void Judge::conclude(const Gauging& gauging, ExplainResult& result) const {
  describe(gauging, result);
  result.reasons.clear();
  result.causes.clear();
  result.first.reset();
  std::optional<Located> at;
  const auto is_extreme = [&](const GaugedValue& one) {
    return gauging.has_loose_extremes && (std::isnan(one.reference) || std::isnan(one.other) ||
                                          (one.reference == 0 && one.other == 0));
  };
  if (std::string reason; (result.first = library_defect(gauging.ordinary, reason))) {
    result.verdict = Explanation::not_rounding;
    result.causes = {Cause::library};
    result.reasons = {reason};
  } else if (std::ranges::none_of(gauging.ordinary,
                                  [&](const JudgedRun* run) { return differ(first_, *run); })) {
    result.verdict = result.judged_calls + result.judged_numbers > 0 ? Explanation::same
                                                                     : Explanation::inconclusive;
    if (result.verdict != Explanation::same)
      result.reasons = {"There was no number to compare, or only timings."};
  } else if ((at = locate(gauging, [&](const GaugedValue& one) {
                return one.grade == Grade::beyond && !is_extreme(one);
              }))) {
    const bool is_after_branch = gauging.lone_branch && (at->among != &gauging.calls ||
                                                         at->value->place >= *gauging.lone_branch);
    const bool may_be_extreme = at->among != &gauging.calls && gauging.has_nan_in_extreme;
    result.verdict =
        is_after_branch || may_be_extreme ? Explanation::inconclusive : Explanation::not_rounding;
    result.first = at->landmark;
    if (may_be_extreme) {
      result.reasons = {
          "A minimum or maximum across ranks had a NaN among its operands. Its result then depends "
          "on the order, and may be any of them. Remove the NaN first."};
    } else if (is_after_branch) {
      result.reasons = {
          "Until then all was within rounding, but a loop had another length, which no rounding "
          "mode brought about. A close call in a test of convergence does that, and so does a bug "
          "in the test. Try another tolerance."};
    } else {
      explain_excess(gauging, *at, result);
    }
  } else if ((at = locate(gauging, [&](const GaugedValue& one) {
                return differs(one) && is_extreme(one);
              }))) {
    result.verdict = Explanation::rounding;
    result.first = at->landmark;
    result.first->ratio.reset();
    result.causes = {Cause::reduction_order};
    result.has_loose_extremes = true;
    result.reasons = {
        "A minimum or maximum across ranks had a NaN or -0 among its operands, so its result "
        "depends on the order. redscope fix does not cover that; remove such operands first."};
  } else if (const std::string doubt = doubt_of_rounding(gauging, result); !doubt.empty()) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {doubt};
  } else {
    result.verdict = Explanation::rounding;
    at = locate(gauging, differs);
    result.first = at->landmark;
    result.has_inflated_yardstick = is_yardstick_inflated(gauging.calls);
    if (result.has_inflated_yardstick) {
      result.reasons = {
          "Another rounding mode changes this program far more than the gap, which makes no leap."};
    } else if (gauging.loss) {
      result.reasons = {
          fmt::format("From {} on, some values have no digit left, and a bug that starts there "
                      "would not show in them.",
                      call_landmark(gauging.calls[*gauging.loss]).place)};
    }
  }
  result.curves = {curve_of("reduction", gauging.calls, at ? at->value : nullptr),
                   curve_of("printed number", gauging.numbers, at ? at->value : nullptr)};
  std::erase_if(result.curves, [](const GapCurve& curve) { return curve.points.empty(); });
}

}  // namespace redscope
