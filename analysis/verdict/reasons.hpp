#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace redscope {

enum class Explanation { same, rounding, not_rounding, inconclusive };

constexpr auto words_of(Explanation) {
  return std::array{"same", "rounding", "not-rounding", "inconclusive"};
}

/// Why a verdict is what it is. plots/kinds/explain_reasons.cpp words each.
enum class Why {
  // Each of these is enough for "not rounding".
  library_wrong,
  library_uneven,
  hangs,
  crashes,
  traced_origin,
  beyond_rounding,
  // Each of these rules out an all-clear.
  run_failed,
  missing_run,
  clock_steers,
  race,
  nan_in_extreme,
  no_yardstick,
  yardstick_leaps,
  rounded_as_float,
  lone_branch,
  slightly_over,
  unheld_noise,
  needs_repeat,
  all_digits_lost,
  nothing_to_compare,
  unpaired_calls,
  uncovered_calls,
  unsettled,
  // These only add to a verdict.
  restart,
  parts_at_restart,
  grows_with_ranks,
  shrinks_with_ranks,
  only_in_output,
  few_elements,
  runs_disagree,
  clock_seed,
  held_by_one_thread,
  held_by_arrivals,
  small_noise,
  loose_extreme,
  fused_build,
  own_rounding,
  directed_run_failed,
  replay_broken,
  inflated_yardstick,
  digits_lost,
  cause_not_kept,
  gap_after_exact_sums,
};

constexpr auto words_of(Why) {
  return std::array{"library-wrong",
                    "library-uneven",
                    "hangs",
                    "crashes",
                    "traced-origin",
                    "beyond-rounding",
                    "run-failed",
                    "missing-run",
                    "clock-steers",
                    "race",
                    "nan-in-extreme",
                    "no-yardstick",
                    "yardstick-leaps",
                    "rounded-as-float",
                    "lone-branch",
                    "slightly-over",
                    "unheld-noise",
                    "needs-repeat",
                    "all-digits-lost",
                    "nothing-to-compare",
                    "unpaired-calls",
                    "uncovered-calls",
                    "unsettled",
                    "restart",
                    "parts-at-restart",
                    "grows-with-ranks",
                    "shrinks-with-ranks",
                    "only-in-output",
                    "few-elements",
                    "runs-disagree",
                    "clock-seed",
                    "held-by-one-thread",
                    "held-by-arrivals",
                    "small-noise",
                    "loose-extreme",
                    "fused-build",
                    "own-rounding",
                    "directed-run-failed",
                    "replay-broken",
                    "inflated-yardstick",
                    "digits-lost",
                    "cause-not-kept",
                    "gap-after-exact-sums"};
}

constexpr bool proves_fault(Why reason) { return reason <= Why::beyond_rounding; }
constexpr bool rules_out_all_clear(Why reason) { return reason <= Why::unsettled; }

/// A reason, and what it is about.
struct Ground {
  Why reason = Why::unsettled;
  std::string about = {};  ///< a setting, a place or an ending
  std::uint64_t count = 0;
  std::uint64_t total = 0;
};

}  // namespace redscope
