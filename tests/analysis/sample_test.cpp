#include "analysis/sample/sample.hpp"

#include "analysis/data/generators.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

Problem normal_sum() {
  return {Reduction::sum, FloatType::f64, generate({"normal", {}}, 300, FloatType::f64, 1)};
}

TEST_CASE("a sample holds the results of the first trials of its seed") {
  const Problem problem = normal_sum();
  SampleOptions options;
  options.run.seed = 7;
  options.trials = 500;
  options.threads = 3;
  const SampleResult result = sample(problem, options);

  for (const Family family : {Family::fora, Family::rora, Family::rola}) {
    Sampler sampler(problem.operands(), {problem.arithmetic(), {}});
    std::map<double, int> counts;
    for (std::uint64_t trial = 0; trial < options.trials; ++trial) {
      ++counts[evaluate(sampler.tree(family, {7, trial}), problem.operands(), {})];
    }
    Outcomes expected;
    for (const auto& [value, count] : counts) expected.push_back({value, std::to_string(count)});
    CHECK(find_family(result.families, name(family))->outcomes == expected);
  }
  CHECK(verdict_of(result).status == Status::fine);
}

TEST_CASE("a sample that is stopped is inconclusive, unless it has found too few digits") {
  SampleOptions options;
  options.keep_going = [](double) { return false; };
  CHECK(verdict_of(sample(normal_sum(), options)).status == Status::inconclusive);
  options.min_digits = 17;
  CHECK(verdict_of(sample(normal_sum(), options)).status == Status::finding);
}

}  // namespace
}  // namespace redscope
