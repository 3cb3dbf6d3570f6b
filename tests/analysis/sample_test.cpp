#include "analysis/sample/sample.hpp"

#include "analysis/data/generators.hpp"
#include "analysis/sample/sampling_memory.hpp"
#include "support/memory_limit.hpp"
#include "support/user_error.hpp"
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

TEST_CASE("a sampler that builds its trees is given twice the memory") {
  const auto bytes_per_value = [](const SampleOptions& options, FloatType type) {
    return SamplingMemory::of(options, type, 1000, 0).bytes(1) / 1000;
  };
  SampleOptions options;
  CHECK(bytes_per_value(options, FloatType::bf16) == 10);
  CHECK(bytes_per_value(options, FloatType::e4m3) == 20);
  options.accumulator = FloatType::f32;
  CHECK(bytes_per_value(options, FloatType::e4m3) == 10);
  options.rounding = Rounding::stochastic;
  CHECK(bytes_per_value(options, FloatType::f32) == 20);
  options.partitions = {{100, Layout::block}};
  CHECK(bytes_per_value(options, FloatType::f32) == 2);
}

TEST_CASE("threads that were asked for must fit in memory, and others are as many as fit") {
  // The array takes 8 bytes a value, the margin 16, and each thread 10 or 20.
  const auto values = static_cast<std::size_t>(0.8 * memory_limit() / 69);
  SampleOptions options;
  CHECK(SamplingMemory::of(options, FloatType::f64, values, 1).choose_threads(0, 3) == 3);
  CHECK(SamplingMemory::of(options, FloatType::f64, values, 1).choose_threads(0, 64) == 4);
  CHECK(SamplingMemory::of(options, FloatType::f64, values, 1).choose_threads(7, 64) == 7);
  options.rounding = Rounding::up;
  const SamplingMemory memory = SamplingMemory::of(options, FloatType::f64, values, 1);
  CHECK(memory.choose_threads(0, 64) == 2);
  CHECK_THROWS_AS(memory.choose_threads(7, 64), UserError);
}

}  // namespace
}  // namespace redscope
