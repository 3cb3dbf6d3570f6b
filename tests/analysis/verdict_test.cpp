#include <cmath>

#include "analysis/verdict/decision.hpp"
#include "analysis/verdict/yardstick.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

/// A sum near 1 with this gap, which rounding moves by `drift`.
Value sum_with(double gap, double drift = 1e-15) {
  Value value;
  value.reference = value.size = 1;
  value.other = 1 + gap;
  value.floor = 0x1p-52;
  value.drift = value.least_drift = drift;
  value.widest = Movement{drift, drift};
  value.yardstick = drift;
  return value;
}

Value with(Value value, bool Evidence::*flag) {
  value.*flag = true;
  return value;
}

Decision decision_on(Values& values, const MissedCalls& missed = {},
                     std::vector<Ground> grounds = {}) {
  for (Value& value : values) {
    value.finding = classify(value);
    value.is_result = value.is_computed() && value.finding <= Finding::rounding;
  }
  return decide(values, missed, std::move(grounds));
}

Explanation verdict_on(Values values, const MissedCalls& missed = {},
                       std::vector<Ground> grounds = {}) {
  return decision_on(values, missed, std::move(grounds)).verdict;
}

TEST_CASE("a gap is classified by its yardstick") {
  CHECK(classify(sum_with(0)) == Finding::same);
  CHECK(classify(sum_with(9e-14)) == Finding::rounding);
  CHECK(classify(sum_with(2e-13)) == Finding::doubtful);
  CHECK(classify(sum_with(4e-13)) == Finding::beyond);
  CHECK(classify(sum_with(0.5, 0.1)) == Finding::no_digits);
  CHECK(classify(with(sum_with(NAN, 0.1), &Evidence::is_after_loss)) == Finding::beyond);
  Value unmeasured = sum_with(1e-15);
  unmeasured.yardstick.reset();
  CHECK(classify(unmeasured) == Finding::unmeasured);
}

TEST_CASE("a wide gap is passed over only by an experiment or by its place") {
  const Value wide = sum_with(0.25);
  CHECK(classify(with(wide, &Evidence::follows_clock)) == Finding::timing);
  CHECK(classify(with(wide, &Evidence::is_unused)) == Finding::unused);
  CHECK(classify(with(wide, &Evidence::is_exact)) == Finding::unsettled);
  CHECK(classify(with(wide, &Evidence::may_be_layout)) == Finding::unsettled);
  CHECK(classify(with(wide, &Evidence::is_after_branch)) == Finding::doubtful);
  CHECK(classify(with(with(wide, &Evidence::is_exact), &Evidence::has_parted_late)) ==
        Finding::beyond);
}

TEST_CASE("the verdict is that of the weightiest finding") {
  CHECK(verdict_on({sum_with(0)}) == Explanation::same);
  CHECK(verdict_on({sum_with(0), sum_with(1e-15)}) == Explanation::rounding);
  CHECK(verdict_on({sum_with(1e-15), sum_with(2e-13)}) == Explanation::inconclusive);
  Values values{sum_with(2e-13), with(sum_with(1), &Evidence::is_exact), sum_with(1e-9),
                sum_with(1)};
  const Decision decision = decision_on(values, {1, 1});
  CHECK(decision.verdict == Explanation::not_rounding);
  CHECK(decision.at == &values[2]);
}

TEST_CASE("an all-clear needs something that was compared") {
  CHECK(verdict_on({}) == Explanation::inconclusive);
  CHECK(verdict_on({with(sum_with(1), &Evidence::follows_clock)}) == Explanation::inconclusive);
  CHECK(verdict_on({sum_with(0.5, 0.1)}) == Explanation::inconclusive);
  CHECK(verdict_on({sum_with(0), sum_with(0.5, 0.1)}) == Explanation::rounding);
}

TEST_CASE("calls that were not compared never end in same") {
  Value printed = sum_with(0);
  printed.kind = Value::Kind::number;
  for (const MissedCalls missed : {MissedCalls{1, 0}, MissedCalls{0, 1}}) {
    CHECK(verdict_on({sum_with(0), printed}, missed) == Explanation::inconclusive);
    CHECK(verdict_on({sum_with(1e-15)}, missed) == Explanation::inconclusive);
    CHECK(verdict_on({sum_with(1e-15), printed}, missed) == Explanation::rounding);
  }
}

TEST_CASE("a solver's further steps are passed over only if rounding changes their number") {
  MissedCalls missed{.unpaired_calls = 4, .extra_steps = 4};
  CHECK(verdict_on({sum_with(1e-15)}, missed) == Explanation::inconclusive);
  missed.is_length_rounding = true;
  CHECK(verdict_on({sum_with(1e-15)}, missed) == Explanation::rounding);
  CHECK(verdict_on({sum_with(0)}, missed) == Explanation::inconclusive);
  ++missed.unpaired_calls;
  CHECK(verdict_on({sum_with(1e-15)}, missed) == Explanation::inconclusive);
}

TEST_CASE("every ground counts as its kind says") {
  for (const Why why : all_values<Why>()) {
    const Explanation expected = proves_fault(why)          ? Explanation::not_rounding
                                 : rules_out_all_clear(why) ? Explanation::inconclusive
                                                            : Explanation::rounding;
    CHECK(verdict_on({sum_with(1e-15)}, {}, {{why}}) == expected);
  }
  CHECK(name(Why::gap_after_exact_sums) == "gap-after-exact-sums");
}

TEST_CASE("what is unsettled leaves the verdict on the results standing") {
  Values values{sum_with(1e-15), with(sum_with(1), &Evidence::is_exact)};
  const Decision decision = decision_on(values);
  CHECK(decision.verdict == Explanation::inconclusive);
  CHECK(decision.verdict_on_results == Explanation::rounding);
}

/// The finding on the last of a column of sums with these gaps and drifts.
Finding last_finding(const std::vector<std::pair<double, double>>& steps) {
  Values values;
  for (const auto& [gap, drift] : steps) values.push_back(sum_with(gap, drift));
  set_yardsticks(values, std::nullopt);
  return classify(values.back());
}

TEST_CASE("a yardstick counts if it grows step by step, and not if it leaps") {
  CHECK(last_finding({{0, 1e-15}, {1e-12, 1e-12}, {1e-9, 1e-9}, {1e-6, 1e-6}}) ==
        Finding::rounding);
  CHECK(last_finding({{0, 1e-15}, {1e-6, 1e-6}}) == Finding::unmeasured);
  CHECK(last_finding({{0, 1e-15}, {1e-15, 1e-2}}) == Finding::rounding);
}

TEST_CASE("a setting that is rounded far more coarsely does not set its own measure") {
  Values values{sum_with(1e-11, 1e-11)};
  set_yardsticks(values, std::nullopt);
  CHECK(classify(values[0]) == Finding::rounding);
  values[0].least_drift = 1e-15;
  set_yardsticks(values, std::nullopt);
  CHECK(classify(values[0]) == Finding::beyond);
}

}  // namespace
}  // namespace redscope
