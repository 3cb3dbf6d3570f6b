// Draws the conclusion from what a Judge has measured.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/gauging.hpp"

namespace redscope {
namespace {

template <class Holds>
const GaugedValue* first_that(const std::vector<GaugedValue>& values, Holds holds) {
  const auto found = std::ranges::find_if(values, holds);
  return found == values.end() ? nullptr : &*found;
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
      if (!call.row->is_float_sum) continue;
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
      // A user's op that is not quite commutative makes ranks differ too.
      const bool is_wrong = (site.do_ranks_differ() && site.kind != JoinKind::user) ||
                            (site.errors && site.errors->beyond_rounding);
      if (!is_wrong) continue;
      reason = "The MPI library gave a wrong result; redscope observe shows it.";
      return Landmark{"a call of " + site.call,
                      site.id,
                      site.errors ? site.errors->worst.call : 0,
                      site.stack,
                      "",
                      {},
                      "",
                      "",
                      {}};
    }
    for (const WrongResult& wrong : run->observed.seen.wrong_results) {
      reason = "The MPI library gave a result that no order gives.";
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

}  // namespace

bool Judge::is_count(const GaugedValue& value) {
  // Whole numbers, and those divided by a power of two, such as megabytes.
  const auto is_short = [&](double x) { return static_cast<float>(x) == x || std::trunc(x) == x; };
  const bool is_double = value.floor < 1e-10 * value.size;
  const auto is_exact = [&](double x) {
    return std::isfinite(x) && (is_double ? is_short(x) : std::trunc(x) == x);
  };
  return value.differs() && value.drift == 0 && is_exact(value.reference) && is_exact(value.other);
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
  const auto is_other_excess = [&](const GaugedValue& one) {
    const bool is_same =
        is_call ? one.part == value.part : gauging.indices[one.part] == gauging.indices[value.part];
    return one.place == value.place && one.grade > GaugedValue::Grade::within && !is_same;
  };
  const bool is_alone =
      excess.among != &gauging.numbers && std::ranges::none_of(*excess.among, is_other_excess);
  if (is_alone && is_call && calls_.calls[value.place].row->count > 1)
    result.reasons.emplace_back("The rest of that call is within rounding.");
  if (is_alone && !is_call)
    result.reasons.emplace_back("The gap is confined to that element, or to its tile.");
  if (!is_call && !gauging.calls.empty())
    result.reasons.emplace_back("No sum across ranks shows it.");
  const auto agrees = [&](const GaugedValue& one) {
    return one.place < value.place && one.grade == GaugedValue::Grade::within;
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
  const auto is_doubtful = [](const GaugedValue& one) {
    return one.grade == GaugedValue::Grade::doubtful;
  };
  const auto doubt_at_call = [&](const GaugedValue& value, const char* text) {
    result.first = call_landmark(value);
    return text;
  };
  if (const auto* value = first_that(gauging.calls, is_doubtful);
      value != nullptr && calls_.calls[value->place].groups > 0 && !is_count(*value))
    return doubt_at_call(*value,
                         "A sum over only some of the ranks differs by more than rounding. That is "
                         "a bug if its groups hold the same data in both runs. Print more digits.");
  if (const auto* value = first_that(gauging.calls, is_doubtful);
      value != nullptr && !calls_.calls[value->place].row->is_float_sum && !is_count(*value))
    return doubt_at_call(*value,
                         "A product, a wide sum or the program's own op differs by more than "
                         "rounding usually makes. That is a bug if it means the same in both runs. "
                         "Print more digits.");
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
  if (gauging.has_doubted_order)
    return doubt(
        locate(gauging, is_doubtful),
        "The ranks' files differ when they are taken one after the other. Each rank may "
        "hold another part in each setting. Write one file, or leave them out with --ignore.");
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
    return one.differs() && one.grade == GaugedValue::Grade::within &&
           (one.gap() == 0 || one.allowed() < one.size || one.drift == 0);
  };
  if (locate(gauging, is_evidence)) return "";
  return doubt(locate(gauging, &GaugedValue::differs),
               "Rounding alone takes all the digits of what differs, so the gap proves nothing. "
               "Try a shorter run, or print a value from early on.");
}

void Judge::conclude(const Gauging& gauging, ExplainResult& result) const {
  describe(gauging, result);
  result.reasons.clear();
  result.causes.clear();
  result.first.reset();
  result.has_loose_extremes = false;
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
                return one.grade == GaugedValue::Grade::beyond && !is_extreme(one);
              }))) {
    const bool is_after_branch = gauging.lone_branch && (at->among != &gauging.calls ||
                                                         at->value->place >= *gauging.lone_branch);
    const bool may_be_extreme = at->among != &gauging.calls && gauging.has_nan_in_extreme;
    result.verdict =
        is_after_branch || may_be_extreme ? Explanation::inconclusive : Explanation::not_rounding;
    result.first = at->landmark;
    if (may_be_extreme) {
      result.has_loose_extremes = true;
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
                return one.differs() && is_extreme(one);
              }))) {
    result.verdict = Explanation::rounding;
    result.first = at->landmark;
    result.first->ratio.reset();
    result.causes = {Cause::reduction_order};
    result.has_loose_extremes = true;
    result.reasons = {kLooseExtreme};
  } else if (const std::string doubt = doubt_of_rounding(gauging, result); !doubt.empty()) {
    result.verdict = Explanation::inconclusive;
    result.reasons = {doubt};
  } else {
    result.verdict = Explanation::rounding;
    at = locate(gauging, &GaugedValue::differs);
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
  draw_curves(gauging, at ? at->value : nullptr, result);
}

}  // namespace redscope
