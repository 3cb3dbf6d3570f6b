#include <fmt/core.h>

#include <algorithm>

#include "experiments/hogwild/hogwild_result.hpp"
#include "experiments/learning/goal.hpp"
#include "experiments/learning/training_verdict.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

std::optional<MeanInterval> times_as_long(const Trainer& trainer, const Trainer& baseline) {
  return ratio_between(trainer.by_seed(&TrainingRun::seconds),
                       baseline.by_seed(&TrainingRun::seconds));
}

/// Null if there is none.
const Trainer* synchronous_contender(const HogwildResult& result, std::string_view scheme,
                                     bool is_stalled) {
  for (const Trainer* trainer : result.contenders()) {
    if (trainer->scheme == scheme && trainer->runs[0].delay.has_value() == is_stalled)
      return trainer;
  }
  return nullptr;
}

Finding straggler_finding(const HogwildResult& result) {
  const Trainer* const calm = synchronous_contender(result, "sync", false);
  const Trainer* const sync = synchronous_contender(result, "sync", true);
  const Trainer* const backup = synchronous_contender(result, "backup", true);
  std::vector<std::string> costs;
  for (const Trainer* trainer : {sync, backup}) {
    if (trainer != nullptr && calm != nullptr)
      costs.push_back(trainer->name + " is " +
                      ratio_text(times_as_long(*trainer, *calm), "as slow"));
  }
  if (costs.empty()) return {};
  const std::string cost =
      fmt::format("With stragglers of {} ms, against sync without them, {}.",
                  brief(1e3 * result.stalling.seconds), joined(costs, ", and "));
  if (sync == nullptr || backup == nullptr) return {cost};
  // Backup workers drop gradients, so a faster epoch need not be faster progress.
  const Goal goal(*backup, result.judged_by);
  const auto to_goal =
      ratio_between(goal.cost(*sync, Effort::seconds), goal.cost(*backup, Effort::seconds));
  return {cost, fmt::format("Against sync with stragglers, backup is {} for an epoch, and {} to "
                            "the loss that backup has half way.",
                            ratio_text(times_as_long(*sync, *backup), "as fast"),
                            ratio_text(to_goal, "as fast"))};
}

/// Of a sweep, it gives the most threads that have a core each, and else the most.
Finding speed_finding(const HogwildResult& result) {
  const Trainer* const baseline = result.speed_baseline();
  std::uint64_t threads = 0;
  for (const Trainer* trainer : result.contenders()) {
    if (trainer->threads > 1 && trainer->threads <= result.cores)
      threads = std::max(threads, trainer->threads);
  }
  if (threads == 0) threads = result.threads;
  std::vector<std::string> speeds;
  bool is_crowded = false;
  for (const Trainer* trainer : result.contenders()) {
    if (trainer == baseline || trainer->role == Role::simulated) continue;
    is_crowded |= std::max(trainer->threads, baseline->threads) > result.cores;
    if (trainer->threads != 0 && trainer->threads != threads) continue;
    speeds.push_back(trainer->name + " is " +
                     ratio_text(times_as_long(*baseline, *trainer), "as fast"));
  }
  if (speeds.empty()) return {};
  // The warning is part of the headline only if the threads that it gives share cores.
  Finding found{fmt::format("Against {}, {}{}.", baseline->name, joined(speeds, "; "),
                            is_crowded && threads > result.cores ? ", on too few cores" : "")};
  if (is_crowded) {
    found.details =
        fmt::format("{} exceed the {}, so the times beyond {} do not show how a scheme scales.",
                    counted(result.threads, "thread"), counted(result.cores, "core"),
                    counted(result.cores, "thread"));
  }
  return found;
}

}  // namespace

bool HogwildResult::sweeps_threads() const {
  return std::ranges::any_of(trainers, [&](const Trainer& trainer) {
    return trainer.threads != 0 && trainer.threads != threads;
  });
}

const Trainer* HogwildResult::speed_baseline() const {
  const Trainer* baseline = nullptr;
  for (const Trainer* trainer : contenders()) {
    if (trainer->name == "serial" || (baseline == nullptr && trainer->role != Role::simulated))
      baseline = trainer;
  }
  return baseline;
}

Verdict verdict_of(const HogwildResult& result) {
  if (result.stalling.who != LateRanks::none)
    return training_verdict(result, {straggler_finding(result), true});
  return training_verdict(result, {speed_finding(result)});
}

}  // namespace redscope::learning
