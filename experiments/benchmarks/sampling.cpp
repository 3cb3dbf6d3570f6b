// Times the tuned sampler beside the textbook one and a serial sum, in nanoseconds per value and
// trial. The contenders take turns, so that a busy machine slows them alike.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "experiments/benchmarks/textbook_sampler.hpp"
#include "reducers/sampling/trials.hpp"

namespace redscope {
namespace {

std::vector<double> uniform_values(std::int64_t count) {
  RandomStream random({});
  std::vector<double> values(static_cast<std::size_t>(count));
  for (double& value : values) value = random.uniform();
  return values;
}

SamplerOptions sampling(std::initializer_list<Family> families) {
  SamplerOptions options;
  for (const Family family : families) options.families[family] = true;
  return options;
}

const SamplerOptions kAllThree = sampling({Family::fora, Family::rora, Family::rola});

struct Contender {
  std::string name;
  std::size_t values;  ///< reduced by one call of `work`
  std::function<double()> work;
};

/// The processor time of this thread, which leaves out the time that others take from it.
struct ThreadClock {
  static std::chrono::nanoseconds now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }
};

/// Sets a counter for each contender: the median of its turns.
template <class Clock = ThreadClock>
void measure_in_turns(benchmark::State& state, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> times(contenders.size());
  for ([[maybe_unused]] auto turn : state) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      // A turn lasts 20 ms, and reads the clock only once in about 100,000 values.
      const std::size_t batch = 1 + 100'000 / contenders[i].values;
      const auto start = Clock::now();
      std::chrono::duration<double, std::nano> spent{};
      std::size_t calls = 0;
      for (; spent < std::chrono::milliseconds(20); calls += batch, spent = Clock::now() - start) {
        for (std::size_t call = 0; call < batch; ++call) {
          benchmark::DoNotOptimize(contenders[i].work());
        }
      }
      times[i].push_back(spent.count() / static_cast<double>(calls * contenders[i].values));
    }
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::sort(times[i].begin(), times[i].end());
    state.counters[contenders[i].name] = times[i][times[i].size() / 2];
  }
}

Contender tuned(std::string name, const std::vector<double>& values,
                const SamplerOptions& options) {
  auto sampler = std::make_shared<Sampler>(values, options);
  return {std::move(name), kAbreast * values.size(), [sampler, index = std::uint64_t{0}]() mutable {
            const auto trials = for_each_abreast([&](std::size_t) { return Trial{1, index++}; });
            return sampler->run_abreast(trials)[0][Family::rora].value;
          }};
}

void against_textbook(benchmark::State& state) {
  const auto values = uniform_values(state.range(0));
  TextbookSampler textbook(values);
  const std::size_t count = values.size();
  measure_in_turns(
      state,
      {{"serial", count, [&] { return std::accumulate(values.begin(), values.end(), 0.0); }},
       {"textbook", count, [&] { return textbook.fora() + textbook.rola() + textbook.rora(); }},
       tuned("tuned", values, kAllThree),
       tuned("only_fora", values, sampling({Family::fora})),
       tuned("only_rola", values, sampling({Family::rola})),
       tuned("only_rora", values, sampling({Family::rora}))});
  auto& counters = state.counters;
  counters["speedup"] = counters["textbook"] / counters["tuned"];
  counters["speedup_apart"] =
      counters["textbook"] /
      (counters["only_fora"] + counters["only_rola"] + counters["only_rora"]);
}

void without_avx512(benchmark::State& state) {
  const auto disable = [](std::int64_t targets) {
    hwy::DisableTargets(targets);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  };
  disable(HWY_AVX2 - 1);  // the better targets have the lower bits
  against_textbook(state);
  disable(0);
}

void two_threads(benchmark::State& state) {
  constexpr std::uint64_t kTrials = 100;
  const auto values = uniform_values(state.range(0));
  const auto on = [&](unsigned threads) {
    return [&values, threads] {
      const auto tallies = run_trials(values, kAllThree, {.seed = 1, .end = kTrials}, threads);
      return static_cast<double>(tallies[Family::rora].results.size());
    };
  };
  measure_in_turns<std::chrono::steady_clock>(
      state, {{"one", kTrials * values.size(), on(1)}, {"two", kTrials * values.size(), on(2)}});
  state.counters["speedup"] = state.counters["one"] / state.counters["two"];
}

void ten_times_the_values(benchmark::State& state) {
  const auto usual = uniform_values(state.range(0));
  const auto large = uniform_values(10 * state.range(0));
  measure_in_turns(state, {tuned("usual", usual, kAllThree), tuned("large", large, kAllThree)});
  state.counters["slowdown"] = state.counters["large"] / state.counters["usual"];
}

BENCHMARK(against_textbook)
    ->ArgsProduct({{16, 100, 256, 1'000, 4'000, 20'000, 2'000'000}})
    ->Iterations(21);
BENCHMARK(without_avx512)->Arg(256)->Arg(4'000)->Iterations(21);
BENCHMARK(two_threads)->Arg(2'000'000)->Iterations(7);
BENCHMARK(ten_times_the_values)->Arg(2'000'000)->Iterations(9);

}  // namespace
}  // namespace redscope

BENCHMARK_MAIN();
