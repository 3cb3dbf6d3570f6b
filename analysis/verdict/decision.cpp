#include "analysis/verdict/decision.hpp"

#include <algorithm>

#include "analysis/verdict/yardstick.hpp"

namespace redscope {
namespace {

const Value* first_with(std::span<const Value> values, Finding finding) {
  const auto found = std::ranges::find(values, finding, &Value::finding);
  return found == values.end() ? nullptr : &*found;
}

bool has(const std::vector<Ground>& grounds, Why reason) {
  return std::ranges::count(grounds, reason, &Ground::reason) > 0;
}

Why why_unmeasured(const Value& value) {
  if (!value.has_leapt) return Why::no_yardstick;
  return is_rounded_as_float(value) ? Why::rounded_as_float : Why::yardstick_leaps;
}

/// The first gap beyond rounding, or else the first that may be.
const Value* weightiest_gap(std::span<const Value> values) {
  if (const Value* const beyond = first_with(values, Finding::beyond)) return beyond;
  const auto found = std::ranges::find_if(values, [](const Value& value) {
    return value.finding == Finding::unmeasured || value.finding == Finding::doubtful;
  });
  return found == values.end() ? nullptr : &*found;
}

void add_ground_of(const Value& gap, std::vector<Ground>& grounds) {
  if (gap.finding == Finding::unmeasured) {
    grounds.push_back({why_unmeasured(gap)});
  } else if (gap.finding == Finding::doubtful) {
    grounds.push_back({gap.is_after_branch ? Why::lone_branch : Why::slightly_over});
  } else if (!has(grounds, Why::nan_in_extreme)) {  // whose result may be any of its operands
    grounds.push_back({Why::beyond_rounding});
  }
}

Explanation verdict_of(const std::vector<Ground>& grounds, bool has_gap) {
  if (std::ranges::any_of(grounds, proves_fault, &Ground::reason)) return Explanation::not_rounding;
  if (std::ranges::any_of(grounds, rules_out_all_clear, &Ground::reason))
    return Explanation::inconclusive;
  return has_gap ? Explanation::rounding : Explanation::same;
}

}  // namespace

Decision decide(std::span<const Value> values, const MissedCalls& coverage,
                std::vector<Ground> grounds) {
  const Value* at = weightiest_gap(values);
  // Under ordered extremes every value agreed, so that experiment has settled them all.
  const bool are_all_settled = has(grounds, Why::loose_extreme);
  if (at != nullptr && !are_all_settled) add_ground_of(*at, grounds);
  if (at == nullptr && are_all_settled) at = first_with(values, Finding::unsettled);
  const auto first_gap = std::ranges::find_if(values, [](const Value& value) {
    return value.finding == Finding::rounding || value.finding == Finding::no_digits;
  });
  const bool has_gap = at != nullptr || first_gap != values.end();
  if (at == nullptr && has_gap) at = &*first_gap;

  const bool has_result = std::ranges::any_of(values, [](const Value& value) {
    return value.is_result || (value.finding == Finding::no_digits && value.allowed() < value.size);
  });
  if (first_with(values, Finding::no_digits) != nullptr && !has_result &&
      at->finding <= Finding::no_digits)
    grounds.push_back({Why::all_digits_lost});
  if (std::ranges::all_of(values, &Value::follows_clock))
    grounds.push_back({Why::nothing_to_compare});

  // A call that was not compared may have decided the results, unless those were compared.
  const bool has_output_result = std::ranges::any_of(values, [](const Value& value) {
    return value.is_result && value.kind != Value::Kind::call;
  });
  std::vector<Ground> open;
  if (!has_gap || !has_output_result) {
    const bool are_explained =
        has_gap && coverage.is_length_rounding && coverage.extra_steps == coverage.unpaired_calls;
    if (coverage.unpaired_calls > 0 && !are_explained)
      open.push_back({Why::unpaired_calls, "", coverage.unpaired_calls});
    if (coverage.uncovered_calls > 0)
      open.push_back({Why::uncovered_calls, "", coverage.uncovered_calls});
  }
  const auto unsettled = std::ranges::count(values, Finding::unsettled, &Value::finding);
  if (unsettled > 0 && !are_all_settled)
    open.push_back({Why::unsettled, "", static_cast<std::uint64_t>(unsettled)});

  const Explanation on_results = verdict_of(grounds, has_gap);
  if (on_results != Explanation::not_rounding)
    grounds.insert(grounds.end(), open.begin(), open.end());
  std::ranges::stable_sort(grounds, {}, &Ground::reason);
  return {verdict_of(grounds, has_gap), on_results, grounds, at};
}

}  // namespace redscope
