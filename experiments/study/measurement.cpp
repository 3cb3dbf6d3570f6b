#include "experiments/study/measurement.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "analysis/errors/bounds.hpp"
#include "src/program/spread_trials.hpp"
#include "support/progress.hpp"

namespace redscope::study {
namespace {

/// Values summed by each rank between two checkpoints: a few seconds' work.
constexpr std::uint64_t kWorkInSlice = 1'000'000'000;

Problem problem_of(const Measurement& measurement, std::uint64_t seed) {
  return {Reduction::sum, FloatType::f64,
          generate(measurement.distribution, measurement.count, FloatType::f64, seed)};
}

bool has_their_generator(const Measurement& measurement) {
  return measurement.distribution.name == "study";
}

std::uint64_t trials_in(const Tally& tally) {
  std::uint64_t trials = 0;
  for (const auto& [value, seen] : tally.results) trials += seen.count;
  return trials;
}

Sampled sample(const Laboratory& lab, const Measurement& measurement, const Problem& problem) {
  const Job& job = lab.job;
  std::string key =
      fmt::format("{} {}, {} values, {} trials, seed {}", measurement.distribution.name,
                  measurement.label, measurement.count, measurement.trials, lab.seed);
  SamplerOptions options{problem.arithmetic(), {}};
  for (const Family family : measurement.families) {
    options.families[family] = true;
    key += fmt::format(", {}", name(family));
  }
  Sampled sampled;
  job.together([&] { sampled = lab.checkpoint.load(key); });
  std::vector<std::uint64_t> done{sampled.trials};
  const std::uint64_t slice =
      (1 + kWorkInSlice / measurement.count) * static_cast<std::uint64_t>(job.size());
  for (job.share(done); done[0] < measurement.trials; job.share(done)) {
    const std::uint64_t end = std::min(measurement.trials, done[0] + slice);
    const PerFamily<Tally> more =
        spread_trials(job, problem.operands(), options, lab.seed, end, lab.threads, done[0]);
    // A slice that Ctrl-C cut short has gaps, so it is dropped.
    done[0] = trials_in(more[measurement.families[0]]) == end - done[0] ? end : 0;
    job.share(done);
    if (done[0] == 0) throw Interrupted{};
    sampled.trials = end;
    for (const Family family : kFamilies) sampled.tallies[family] += more[family];
    job.together([&] { lab.checkpoint.save(key, sampled); });
  }
  return sampled;
}

/// The study's measure: the size of the error against the rounded exact sum, over that sum.
Json relative_errors(const Outcomes& outcomes, double rounded) {
  double trees = 0;
  double total = 0;
  double largest = 0;
  for (const auto& [value, count] : outcomes) {
    const double error = std::abs((value - rounded) / rounded);
    trees += std::stod(count);
    total += std::stod(count) * error;
    largest = std::max(largest, error);
  }
  return {{"mean", total / trees}, {"max", largest}};
}

Json entry_of(const Measurement& measurement, const Problem& problem, SampleOptions options) {
  options.source =
      fmt::format("{}, {}", measurement.label,
                  has_their_generator(measurement) ? "their generator" : "full precision");
  const SampleResult run = redscope::sample(problem, options);
  const double rounded = run.reference.rounded;
  Json entry{{"label", measurement.label}, {"their_generator", has_their_generator(measurement)}};
  for (const FamilyResults& results : run.families) {
    entry["relative"][results.name] = relative_errors(results.outcomes, rounded);
  }
  // Their two formulas, as they applied them.
  const auto n = static_cast<double>(problem.count());
  const double u = unit_roundoff(FloatType::f64);
  const auto [least, greatest] = std::ranges::minmax(problem.operands());
  entry["their_analytical"] = u * (n - 1) * n * std::max(-least, greatest) / std::abs(rounded);
  if (least >= 0) entry["their_robertazzi"] = rounded * rounded * n / 3 * (u * u / 12);
  entry["sample"] = Document::of(run).legacy_json();
  return entry;
}

}  // namespace

Json Laboratory::measure(const Measurement& measurement) const {
  std::optional<Problem> problem;
  job.together([&] { problem = problem_of(measurement, seed); });
  if (!problem) return {};
  Sampled sampled = sample(*this, measurement, *problem);
  Json entry;
  job.together([&] {
    if (!job.is_first()) return;
    SampleOptions options;
    options.run = job.record(seed);
    options.orders = {{Family::canon}};
    for (const Family family : measurement.families) options.orders.families.push_back(family);
    options.trials = measurement.trials;
    options.runner = [&](auto&&...) { return std::move(sampled.tallies); };
    entry = entry_of(measurement, *problem, std::move(options));
  });
  return entry;
}

Json errors_by_height(const Measurement& measurement, std::uint64_t seed) {
  const Problem problem = problem_of(measurement, seed);
  const Reference reference(problem);
  SamplerOptions options{problem.arithmetic(), {}, true};
  options.families[Family::rora] = true;
  Sampler sampler(problem.operands(), options);
  std::map<std::size_t, std::map<double, std::uint64_t>> counts;  // by height, then by result
  for (std::uint64_t trial = 0; trial < measurement.trials; ++trial) {
    const TrialResult result = sampler.run({seed, trial})[Family::rora];
    ++counts[result.height][result.value];
  }
  const double size = std::abs(reference.rounded());
  Json heights = Json::array();
  for (const auto& [height, results] : counts) {
    std::uint64_t trees = 0;
    double squares = 0;
    double largest = 0;
    for (const auto& [value, count] : results) {
      const double error = std::abs(reference.error(value, size));
      trees += count;
      squares += static_cast<double>(count) * error * error;
      largest = std::max(largest, error);
    }
    const double steps = static_cast<double>(height) * unit_roundoff(FloatType::f64);
    heights.push_back({{"height", height},
                       {"trees", trees},
                       {"rms_relative", std::sqrt(squares / static_cast<double>(trees))},
                       {"max_relative", largest},
                       {"bound_relative", steps / (1 - steps) * reference.condition()}});
  }
  return {{"label", measurement.label},
          {"count", measurement.count},
          {"trials", measurement.trials},
          {"heights", std::move(heights)}};
}

}  // namespace redscope::study
