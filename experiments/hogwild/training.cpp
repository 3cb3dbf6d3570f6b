#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiments/hogwild/schemes.hpp"
#include "reducers/random/random_stream.hpp"
#include "support/stopwatch.hpp"

namespace redscope::learning {
namespace {

constexpr std::size_t kExamplesScored = 5000;  // a chosen limit on the cost of each epoch's score

/// Estimated from evenly spaced examples.
double mean_loss(const Task& task, const Model& model) {
  if (!std::ranges::all_of(model, [](float value) { return std::isfinite(value); }))
    return HUGE_VAL;
  const std::size_t count = std::min(task.examples, kExamplesScored);
  Update update;
  double total = 0;
  for (std::size_t k = 0; k < count; ++k) {
    total +=
        update.compute(task, k * task.examples / count, 0, [&](std::size_t i) { return model[i]; });
  }
  return total / static_cast<double>(count);
}

}  // namespace

Outcome train(const Task& task, const Schedule& schedule, Seeds seeds,
              const EpochRunner& run_epoch) {
  Outcome outcome;
  outcome.model = task.start(seeds.start);
  outcome.progress.add(0, 0, mean_loss(task, outcome.model));
  const std::vector<double>& losses = outcome.progress.score;
  std::vector<std::uint32_t> order(task.examples);
  std::iota(order.begin(), order.end(), 0U);
  RandomStream random({seeds.sampling, Purpose::sampling});
  Collisions seen;
  double rate = schedule.step;
  for (std::uint64_t epoch = 0; epoch < schedule.epochs && std::isfinite(losses.back()); ++epoch) {
    const Stopwatch watch;
    random.shuffle(std::span(order));
    seen += run_epoch({task, order, static_cast<float>(rate), outcome.model});
    const double seconds = outcome.seconds() + watch.seconds();
    outcome.progress.add(static_cast<double>(epoch + 1), seconds, mean_loss(task, outcome.model));
    rate *= schedule.decay;
  }
  // A run has diverged if its loss has about doubled. For a cut the loss starts near zero and may
  // rise, and every finite model rounds to a valid cut, so there only overflow counts.
  const double most = task.judged_by == Quality::cut ? 1e38 : 2 * losses.front() + 1;
  outcome.has_diverged = !(losses.back() <= most);
  if (!outcome.has_diverged) outcome.quality = task.quality(outcome.model);
  if (seen.updates > 0) {
    outcome.mean_staleness = seen.staleness / seen.updates;
    outcome.max_staleness = seen.most_staleness;
    outcome.lost_share = seen.overwrites / std::max(seen.writes, 1.0);
  }
  return outcome;
}

}  // namespace redscope::learning
