// Times ExactSum against a plain serial loop over the same data. The two take turns, and each is
// given its best turn in thread CPU time, so the ratio holds on a busy machine too.

#include "reducers/exact/exact_sum.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "support/stopwatch.hpp"

namespace redscope {
namespace {

constexpr std::int64_t kLong = 2'000'000;  // enough terms to hide the cost of rounding the sum

using Draw = double (*)(std::mt19937_64&);

double uniform(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

double normal(std::mt19937_64& random) {
  const double radius = std::sqrt(-2 * std::log(1 - uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * uniform(random));
}

template <int kDecades>
double log_uniform(std::mt19937_64& random) {
  const double size = std::pow(10.0, kDecades * (2 * uniform(random) - 1));
  return random() % 2 == 0 ? size : -size;
}

template <typename Float>
std::vector<Float> values(const benchmark::State& state, Draw draw, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<Float> drawn(static_cast<std::size_t>(state.range(0)));
  for (Float& value : drawn) value = static_cast<Float>(draw(random));
  return drawn;
}

template <typename Work>
double seconds_per_term(std::int64_t terms, Work work) {
  // At least about 50,000 terms between two readings of the clock, to hide their cost.
  const std::int64_t repeats = std::max<std::int64_t>(50'000 / terms, 1);
  const double start = thread_seconds();
  for (std::int64_t i = 0; i < repeats; ++i) {
    benchmark::DoNotOptimize(work());
    benchmark::ClobberMemory();
  }
  return (thread_seconds() - start) / static_cast<double>(repeats * terms);
}

/// `fill(sum)` adds the terms to an empty ExactSum. Making and rounding that are timed with it.
template <typename Serial, typename Fill>
void compare(benchmark::State& state, Serial serial, Fill fill) {
  const auto exact = [&] {
    ExactSum sum;
    fill(sum);
    return sum.rounded();
  };
  double best_serial = std::numeric_limits<double>::infinity();
  double best_exact = best_serial;
  for ([[maybe_unused]] auto turn : state) {
    best_serial = std::min(best_serial, seconds_per_term(state.range(0), serial));
    best_exact = std::min(best_exact, seconds_per_term(state.range(0), exact));
  }
  state.counters["serial_ns"] = 1e9 * best_serial;
  state.counters["exact_ns"] = 1e9 * best_exact;
  state.counters["ratio"] = best_exact / best_serial;
}

template <typename Float>
Float serial_sum(const std::vector<Float>& terms) {
  Float total = 0;
  for (const Float term : terms) total += term;
  return total;
}

template <typename Float, Draw draw>
void sum(benchmark::State& state) {
  const auto x = values<Float>(state, draw);
  compare(
      state, [&] { return serial_sum(x); }, [&](ExactSum& exact) { exact.add(x); });
}

template <typename Float, Draw draw>
void term_by_term(benchmark::State& state) {
  const auto x = values<Float>(state, draw);
  const auto fill = [&](ExactSum& exact) {
    for (const Float term : x) exact += term;
  };
  compare(
      state, [&] { return serial_sum(x); }, fill);
}

template <typename Float, Draw draw>
void dot(benchmark::State& state) {
  const auto x = values<Float>(state, draw);
  const auto y = values<Float>(state, draw, 2);
  const auto serial = [&] {
    Float total = 0;
    for (std::size_t i = 0; i < x.size(); ++i) total += x[i] * y[i];
    return total;
  };
  compare(state, serial, [&](ExactSum& exact) { exact.add_products(x, y); });
}

/// Merges one-term sums, as an allreduce of scalars does.
template <Draw draw>
void merge(benchmark::State& state) {
  const auto x = values<double>(state, draw);
  std::vector<ExactSum> parts(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) parts[i] += x[i];
  const auto fill = [&](ExactSum& exact) {
    for (const ExactSum& part : parts) exact += part;
  };
  compare(
      state, [&] { return serial_sum(x); }, fill);
}

BENCHMARK_TEMPLATE(sum, double, uniform)->Arg(kLong);
BENCHMARK_TEMPLATE(sum, double, normal)->Arg(kLong)->RangeMultiplier(10)->Range(1, 10'000);
BENCHMARK_TEMPLATE(sum, double, log_uniform<20>)->Arg(kLong);
BENCHMARK_TEMPLATE(sum, double, log_uniform<150>)->Arg(kLong)->Arg(100)->Arg(10'000);
BENCHMARK_TEMPLATE(sum, float, normal)->Arg(kLong);
BENCHMARK_TEMPLATE(term_by_term, double, normal)->Arg(kLong);
BENCHMARK_TEMPLATE(dot, double, normal)->Arg(kLong)->Arg(100)->Arg(10'000);
BENCHMARK_TEMPLATE(dot, double, log_uniform<20>)->Arg(kLong);
BENCHMARK_TEMPLATE(dot, double, log_uniform<150>)->Arg(kLong);
BENCHMARK_TEMPLATE(dot, float, normal)->Arg(kLong);
BENCHMARK_TEMPLATE(merge, normal)->Arg(100);

}  // namespace
}  // namespace redscope

BENCHMARK_MAIN();
