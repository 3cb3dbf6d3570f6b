#include <fmt/core.h>

#include "analysis/compare/baseline.hpp"
#include "analysis/compare/check.hpp"
#include "reducers/random/random_stream.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

Outputs printing(const std::string& text, const std::string& ending = "") {
  Outputs outputs{ending};
  outputs.text.add({kStdout}, text);
  return outputs;
}

/// The first text is the reference run's. Then come the two runs of each order.
struct Runs {
  explicit Runs(const std::vector<std::string>& texts, const Selection& selection = {})
      : reference(printing(texts[0]), selection) {
    for (std::size_t i = 1; i < texts.size(); i += 2)
      variation.add_repeat(variation.add_order(read(texts[i])), read(texts[i + 1]));
  }

  [[nodiscard]] Reading read(const std::string& text) const {
    return reference.read(printing(text));
  }

  /// For each number: m if it is moved, n if noise, b if both, t for a timing, and else -.
  [[nodiscard]] std::string marks() const {
    std::string marks;
    for (const VariedNumber& number : baseline_of(variation).numbers)
      marks +=
          number.is_timing ? 't' : "-mnb"[(number.is_moved ? 1 : 0) + (number.is_noise ? 2 : 0)];
    return marks;
  }

  [[nodiscard]] CheckResult check(const std::string& text) const {
    const Baseline baseline = baseline_of(variation);
    CheckResult result;
    check_outputs(baseline, {outputs_in(baseline, reference.text(), {}), {}}, printing(text),
                  result);
    return result;
  }

  ReferenceRun reference;
  Variation variation{reference};
};

/// The marks after a first run, two under a longer tick, and one under the real clock.
std::string marks_under_clocks(const std::array<std::string, 4>& texts) {
  Runs runs({texts[0], texts[0], texts[0]});
  const std::array readings{runs.read(texts[0]), runs.read(texts[1]), runs.read(texts[2]),
                            runs.read(texts[3])};
  ClockEffects effects;
  effects.add(runs.reference, {&readings[0], {&readings[1], &readings[2]}, {}, &readings[3]});
  runs.variation.set_clock_effects(effects);
  for (const Reading& reading : readings) runs.variation.add_repeat(1, reading);
  return runs.marks();
}

TEST_CASE("a timing is what the tick changes and the date does not, whatever its words") {
  CHECK(marks_under_clocks(
            {"overhead 0.1234", "overhead 7.301", "overhead 7.301", "overhead 0.9"}) == "t");
  CHECK(marks_under_clocks({"elapsed 3.9 s", "elapsed 3.9 s", "elapsed 3.9 s", "elapsed 3.9 s"}) ==
        "-");
  CHECK(marks_under_clocks({"time 0.1234", "time 0.1301", "time 0.1277", "time 0.1222"}) == "n");
  CHECK(marks_under_clocks({"x 0.00", "x 0.00", "x 0.00", "x 0.02"}) == "t");
  CHECK(marks_under_clocks({"at 1100000000", "at 1140000000", "at 1180000000", "at 1798000000"}) ==
        "t");
  CHECK(marks_under_clocks(
            {"x 1.0000000001", "x 1.0000000002", "x 1.0000000002", "x 1.0000000001"}) == "n");
}

TEST_CASE("noise in the last digit does not hide a move in the first") {
  const Runs runs({"t 1.000000001 s", "t 2.000000002 s", "t 2.000000001 s", "t 1.000000002 s",
                   "t 1.000000003 s"});
  CHECK(runs.marks() == "b");
  CHECK(runs.variation.changes(0, 1).size() == 1);
  CHECK(runs.variation.changes(0, 2).empty());
}

TEST_CASE("zeros of either sign are one number, and so are those within --abs-tol") {
  CHECK(Runs({"0.000 0", "-0.000 -0", "-0.000 0"}).marks() == "--");
  const std::vector<std::string> texts{"1e-17 1e-9", "3e-17 3e-9", "3e-17 3e-9"};
  Selection floor;
  floor.abs_tol = 1e-15;
  CHECK(Runs(texts).marks() == "mm");
  CHECK(Runs(texts, floor).marks() == "-m");
}

TEST_CASE("digits past a double's still count") {
  CHECK(Runs({"1.00000000000000000001", "1.00000000000000000002", "1.00000000000000000002"})
            .marks() == "m");
}

TEST_CASE("lines that change places are the order's doing unless they do so anyway") {
  CHECK_FALSE(Runs({"a\nb", "b\na", "b\na"}).variation.is_steady());
  CHECK(Runs({"a\nb", "b\na", "a\nb"}).variation.is_steady());
}

TEST_CASE("a number of few digits must repeat several times before order gets the blame") {
  Runs runs({"x 1 t 1", "x 2 t 2", "x 2 t 2"});
  CHECK(runs.marks() == "mm");
  int extra_runs = 0;
  const auto run_again = [&](std::size_t order) {
    return ++extra_runs, runs.read(order == 0 ? "x 1 t 1" : "x 2 t 1");
  };
  runs.variation.settle_doubts(run_again, 16);
  CHECK(runs.marks() == "mn");
  CHECK(extra_runs == 7);
}

TEST_CASE("a run that dies half way moves only the ending") {
  Runs runs({"x 1.25\ny 2\n"});
  runs.variation.add_order(runs.reference.read(printing("x 1.25\n", "exit status 1")));
  CHECK(runs.variation.changes(0, 1) == std::vector<Spot>{{Spot::Kind::ending}});
}

TEST_CASE("check passes honest runs, and fails each error of 100 spreads") {
  RandomStream random({1, Purpose::order, 0});
  const auto draw = [&] {  // a hundred numbers of all sizes, with errors that are sums of three
    std::vector<double> values;
    for (int i = 0; i < 100; ++i) {
      const auto error =
          static_cast<double>(random.below(999) + random.below(999) + random.below(999));
      values.push_back(std::ldexp(1 + 1e-12 * error, i - 50));
    }
    return values;
  };
  const auto text_of = [](const std::vector<double>& values) {
    std::string text;
    for (const double value : values) text += fmt::format("x {:.17g}\n", value);
    return text;
  };
  std::vector<std::string> texts{text_of(draw())};
  for (int order = 0; order < 8; ++order) texts.insert(texts.end(), 2, text_of(draw()));
  const Runs runs(texts);
  for (const VariedNumber& number : baseline_of(runs.variation).numbers) {
    std::vector<double> values = draw();
    REQUIRE(runs.check(text_of(values)).failed == 0);
    values[number.line - 1] += (number.line % 2 == 0 ? 100 : -100) * number.spread;
    REQUIRE(runs.check(text_of(values)).failed == 1);
  }
}

TEST_CASE("check allows a steady number its last digit only where that is a small part of it") {
  const Runs runs(
      {"0.5 12 1.23456", "0.5 12 1.23456", "0.5 12 1.23456", "0.5 12 1.23456", "0.5 12 1.23456"});
  CHECK(runs.check("0.5 12 1.23457").failed == 0);
  CHECK(runs.check("0.499999 12 1.23456").failed == 0);
  CHECK(runs.check("0.6 13 1.23458").failed == 3);
  CHECK(runs.check("nan 12 1.23456").failed == 1);
}

TEST_CASE("check lets a solve be a little longer or shorter, but no word change") {
  const auto solve = [](int steps, const char* end = "CONVERGED") {
    std::string text;
    for (int step = 0; step < steps; ++step) text += fmt::format("step {} residual 0.5\n", step);
    return text + end;
  };
  const Runs runs(
      {solve(200), solve(201), solve(201), solve(199), solve(199), solve(200), solve(200)});
  CHECK(runs.check(solve(197)).failed == 0);
  CHECK(runs.check(solve(204)).failed == 0);
  CHECK(runs.check(solve(400)).failed > 0);
  CHECK(runs.check(solve(200, "DIVERGED")).failed == 2);
}

TEST_CASE("the margin is Student's, and never lets an error of 100 spreads through") {
  CHECK(margin_for(9, 1) == 5);  // 1 + 7.12 / 2 * sqrt(10 / 8), for t(8) at 1 - 0.00005
  CHECK(margin_for(9, 1000) > margin_for(9, 1));
  CHECK(2 * margin_for(3, 1'000'000) < 100);
}

}  // namespace
}  // namespace redscope
