#include "plots/kinds/explain_reasons.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"

namespace redscope {
namespace {

/// {0} is what the ground is about, {1} its count, and {2} its total.
const char* sentence_for(Why reason) {
  switch (reason) {
    case Why::library_wrong: return "The MPI library gave a result that no order gives.";
    case Why::library_uneven:
      return "The MPI library gave the ranks different bits, which MPI forbids.";
    case Why::hangs:
      return "The program hangs {0}: twice it stopped after {1} reductions. Another setting ends "
             "well.";
    case Why::crashes: return "The program crashes {0}, and another run ends well.";
    case Why::traced_origin: return "The results alone do not prove a fault; the trace does.";
    case Why::beyond_rounding: return "";
    case Why::run_failed: return "A run {0}.";
    case Why::missing_run:
      return "These rules need {0}, which was not kept. Give them to explain itself.";
    case Why::clock_steers:
      return "The program does other work when its clock runs faster, so its timings cannot be "
             "told "
             "from its results. Give it a fixed number of steps.";
    case Why::race:
      return "One run{0} gave a result that a repeat of it did not, as with a race that seldom "
             "strikes.";
    case Why::nan_in_extreme:
      return "A minimum or maximum across ranks had a NaN among its operands. Its result then "
             "depends "
             "on the order, and may be any of them. Remove the NaN first.";
    case Why::no_yardstick:
      return "The runs differ, and there is no yardstick for rounding. redscope vary measures what "
             "the "
             "order across ranks alone does.";
    case Why::yardstick_leaps:
      return "There is no yardstick for this gap: another rounding mode moves the value all at "
             "once, "
             "far more than anything before it. Chaos does that, and so do rint, a race, and a "
             "seed made "
             "from a number's bits. If it is chaos, print a value from early on in full.";
    case Why::rounded_as_float:
      return "The gap is that of rounding to float, in a program of doubles. If it is not meant to "
             "mix "
             "the two, look for a float variable or message before this point.";
    case Why::lone_branch:
      return "Until then all was within rounding, but a loop had another length, which no rounding "
             "mode brought about. A close call in a test of convergence does that, and so does a "
             "bug "
             "in the test. Try another tolerance.";
    case Why::slightly_over:
      return "The gap is somewhat more than rounding usually makes, but too little to call a bug. "
             "Try "
             "another pair of settings.";
    case Why::unheld_noise:
      return "Runs of one setting differ at {0}, by more than a few ulps, even with one clock, one "
             "thread, one order of arrival and exact sums.";
    case Why::needs_repeat:
      return "The gap is within the yardstick, but so would noise from run to run be. Add an "
             "ordinary "
             "repeat of either run.";
    case Why::all_digits_lost:
      return "Rounding alone takes all the digits of what differs, so the gap proves nothing. Try "
             "a "
             "shorter run, or print a value from early on.";
    case Why::nothing_to_compare: return "There was no number to compare, or only timings.";
    case Why::unpaired_calls:
      return "Some reductions have no partner in the other run ({1} in all).";
    case Why::uncovered_calls:
      return "Some reductions that can round are not covered ({1} in all).";
    case Why::unsettled:
      return "What is listed below differs too, and no experiment tells whether it describes the "
             "layout or is wrong.";
    case Why::restart:
      return "The run {0} is a restart, and was held against the same steps of the other.";
    case Why::parts_at_restart:
      return "They part at the first {0} after the restart, so the checkpoint lacks some state, "
             "unless it is of another run.";
    case Why::grows_with_ranks:
      return "It grows in proportion to the rank count, as if every rank added the whole.";
    case Why::shrinks_with_ranks:
      return "It shrinks in proportion to the rank count, as one rank's share does.";
    case Why::only_in_output: return "No sum across ranks shows it.";
    case Why::few_elements: return "The gap is confined to {1} of {2} elements.";
    case Why::runs_disagree:
      return "It differs from run to run: {1} of {2} runs agree with the first.";
    case Why::clock_seed:
      return "Runs repeat only if their clock starts at the same date, as with a seed from the "
             "clock.";
    case Why::held_by_one_thread:
      return "Runs of one setting differ unless they have one thread, as with a race.";
    case Why::held_by_arrivals:
      return "Runs of one setting differ unless their messages arrive in one order.";
    case Why::small_noise:
      return "Runs of one setting differ, from a few ulps at {0} on. No experiment held that "
             "still.";
    case Why::loose_extreme:
      return "A minimum or maximum across ranks had a NaN or -0 among its operands, so its result "
             "depends on the order. Under redscope fix it does not: a NaN wins, and -0 is less "
             "than 0.";
    case Why::fused_build:
      return "The build {0} has fused multiply-adds (FMA), and another has none. Build both with "
             "-ffp-contract=off to take that away.";
    case Why::own_rounding: return "The program sets its own rounding mode.";
    case Why::directed_run_failed: return "When it is rounded {0}.";
    case Why::replay_broken:
      return "Under another rounding mode, the order of arrival could not be replayed.";
    case Why::inflated_yardstick:
      return "Another rounding mode changes this program far more than the gap, which makes no "
             "leap.";
    case Why::digits_lost:
      return "From {0} on, some values have no digit left, and a bug that starts there would not "
             "show "
             "in them.";
    case Why::cause_not_kept: return "To find the cause takes {0}, which was not kept.";
    case Why::gap_after_exact_sums:
      return "Exact sums across ranks leave a gap. It comes from {0}.";
  }
  return "";
}

}  // namespace

void word_reasons(ExplainResult& result) {
  const bool is_proven = result.verdict == Explanation::not_rounding;
  for (const Ground& ground : result.grounds) {
    // Doubts of an all-clear do not bear on a fault that is shown.
    if (is_proven && !proves_fault(ground.reason) && rules_out_all_clear(ground.reason)) continue;
    const bool is_of_race =
        ground.reason == Why::held_by_one_thread || ground.reason == Why::held_by_arrivals;
    if (is_of_race && result.verdict_on_results == Explanation::rounding)
      continue;  // it is the cause
    std::string sentence = fmt::format(fmt::runtime(sentence_for(ground.reason)), ground.about,
                                       counted(ground.count), counted(ground.total));
    if (!sentence.empty() && std::ranges::count(result.reasons, sentence) == 0)
      result.reasons.push_back(std::move(sentence));
  }
}

}  // namespace redscope
