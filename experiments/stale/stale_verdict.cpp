#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "experiments/learning/goal.hpp"
#include "experiments/learning/training_verdict.hpp"
#include "experiments/stale/stale_result.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

/// A contender with the settings that it ran under.
struct Entrant {
  const Trainer* trainer;
  double slack;
  double wpc;
  double delay;

  [[nodiscard]] std::string mode() const {
    return slack > 0 ? fmt::format("SSP slack {}", slack) : wpc == 1 ? "BSP" : "A-BSP";
  }
};

class StaleFindings {
 public:
  explicit StaleFindings(const StaleResult& result) : goal_(result.trainers[0], result.judged_by) {
    for (const Trainer* trainer : result.contenders()) {
      const TrainingRun& run = trainer->runs[0];
      entrants_.push_back(
          {trainer, run.slack.value_or(0), run.wpc.value_or(1), run.delay.value_or(0)});
    }
  }

  /// What the longest delay cost each mode, and what slack did about it.
  [[nodiscard]] Finding stragglers() const {
    double longest = 0;
    for (const Entrant& entrant : entrants_) longest = std::max(longest, entrant.delay);
    std::vector<std::string> costs;
    std::string remedy;
    for (const Entrant& late : entrants_) {
      const Entrant* const calm = find(late.slack, late.wpc, 0);
      if (longest == 0 || late.delay != longest || calm == nullptr) continue;
      costs.push_back(ratio(late, *calm, &TrainingRun::seconds, "as long") + " under " +
                      late.mode());
      const Entrant* const bulk = find(0, late.wpc, longest);
      const Entrant* const calm_bulk = find(0, late.wpc, 0);
      if (late.slack == 0 || bulk == nullptr || calm_bulk == nullptr) continue;
      remedy = fmt::format("Against {}, {} is {} with stragglers, and {} without.", bulk->mode(),
                           late.mode(), race(late, *bulk), race(*calm, *calm_bulk));
    }
    if (costs.empty()) return {};
    return {fmt::format("With stragglers of {} ms, a pass is {}.", brief(1e3 * longest),
                        joined(costs, ", and ")),
            remedy};
  }

  /// Each slack against none, at the first contender's work per clock. The last slack leads.
  [[nodiscard]] Finding slacks() const {
    std::vector<std::string> sentences;
    for (const Entrant& entrant : entrants_) {
      const Entrant* const bulk = find(0, entrant.wpc, entrant.delay);
      if (entrant.slack == 0 || entrant.wpc != entrants_[0].wpc || bulk == nullptr) continue;
      std::string text = fmt::format("Against {}, {} is {}: a pass is {}", bulk->mode(),
                                     entrant.mode(), race(entrant, *bulk),
                                     ratio(entrant, *bulk, &TrainingRun::seconds, "as long"));
      if (const auto passes = ratio_between(goal_.cost(*entrant.trainer, Effort::passes),
                                            goal_.cost(*bulk->trainer, Effort::passes)))
        text += ", and the passes needed are " + ratio_text(passes, "as many");
      sentences.push_back(text + ".");
    }
    if (sentences.empty()) return {};
    const std::string last = std::exchange(sentences.back(), "");
    return {last, paragraph(sentences)};
  }

  /// SSP against the A-BSP that has the same bound on staleness.
  [[nodiscard]] std::string pairs() const {
    std::vector<std::string> races;
    for (const Entrant& entrant : entrants_) {
      const double bound = entrant.wpc * (entrant.slack + 1);
      const Entrant* const bulk = find(0, bound, entrant.delay);
      if (entrant.slack > 0 && bulk != nullptr)
        races.push_back(fmt::format("{} at a bound of {}", race(entrant, *bulk), bound));
    }
    if (races.empty()) return "";
    return fmt::format("Against A-BSP with the same bound on staleness, SSP is {}.",
                       joined(races, "; "));
  }

  /// Each mode's shortest clock against its longest, and slack against none.
  [[nodiscard]] Finding traffic() const {
    if (entrants_.empty()) return {};
    const auto [shortest, longest] = std::ranges::minmax(entrants_, {}, &Entrant::wpc);
    if (!(shortest.trainer->median(&TrainingRun::bytes_sent) > 0))
      return {"One rank sends nothing."};
    std::vector<std::string> growth;
    std::string saving;
    for (const Entrant& entrant : entrants_) {
      const Entrant* const rare = find(entrant.slack, longest.wpc, entrant.delay);
      if (entrant.wpc == shortest.wpc && rare != nullptr)
        growth.push_back(ratio(entrant, *rare, &TrainingRun::bytes_sent, "as large") + " under " +
                         entrant.mode());
      const Entrant* const bulk = find(0, 1, entrant.delay);
      if (entrant.slack > 0 && entrant.wpc == 1 && bulk != nullptr)
        saving = fmt::format("Against BSP's traffic, that of {} is {}.", entrant.mode(),
                             ratio(entrant, *bulk, &TrainingRun::bytes_sent, "as large"));
    }
    return {fmt::format("Against wpc {}, the traffic at wpc {} is {}.", longest.wpc, shortest.wpc,
                        joined(growth, ", and ")),
            saving};
  }

 private:
  /// Null if there is none.
  [[nodiscard]] const Entrant* find(double slack, double wpc, double delay) const {
    for (const Entrant& entrant : entrants_) {
      if (entrant.slack == slack && entrant.wpc == wpc && entrant.delay == delay) return &entrant;
    }
    return nullptr;
  }

  static std::string ratio(const Entrant& entrant, const Entrant& baseline,
                           const RunMeasure& measure, std::string_view as_what) {
    return ratio_text(
        ratio_between(entrant.trainer->by_seed(measure), baseline.trainer->by_seed(measure)),
        as_what);
  }

  [[nodiscard]] std::string race(const Entrant& entrant, const Entrant& baseline) const {
    const bool misses = goal_.is_missed_by(*entrant.trainer);
    if (goal_.is_missed_by(*baseline.trainer))
      return misses ? "also short of the goal" : "alone in always reaching the goal";
    if (misses) return "short of the goal";
    return ratio_text(ratio_between(goal_.cost(*baseline.trainer, Effort::seconds),
                                    goal_.cost(*entrant.trainer, Effort::seconds)),
                      "as fast to the goal");
  }

  Goal goal_;
  std::vector<Entrant> entrants_;
};

Finding experiment_finding(const StaleResult& result) {
  const StaleFindings findings(result);
  const bool is_calm = result.stragglers == Stragglers::none;
  switch (result.experiment.value_or(is_calm ? Experiment::sweep : Experiment::stragglers)) {
    case Experiment::sweep: return findings.slacks();
    case Experiment::pairs: return {findings.pairs()};
    case Experiment::traffic: return findings.traffic();
    case Experiment::stragglers: break;
  }
  return findings.stragglers();
}

/// Empty if every read that was measured kept to its bound.
std::string broken_bound(const StaleResult& result) {
  for (const Trainer& trainer : result.trainers) {
    for (const TrainingRun& run : trainer.runs) {
      const auto bound = run.staleness_bound();
      if (!bound || !run.max_work_lacked || *run.max_work_lacked <= *bound) continue;
      return fmt::format(
          "Under {}, a read lacked {} passes of work, which is more than the bound of {}.",
          trainer.name, *run.max_work_lacked, *bound);
    }
  }
  return "";
}

}  // namespace

Verdict verdict_of(const StaleResult& result) {
  return training_verdict(result, {experiment_finding(result), true, broken_bound(result)});
}

}  // namespace redscope::learning
