#include "experiments/learning/comparison.hpp"

#include <cmath>

#include "support/progress.hpp"

namespace redscope::learning {
namespace {

/// How far models lie from their mean, by Welford's recurrence.
class ModelSpread {
 public:
  void add(const Model& model) {
    mean_.resize(model.size());
    ++count_;
    for (std::size_t i = 0; i < model.size(); ++i) {
      const double before = model[i] - mean_[i];
      mean_[i] += before / count_;
      squares_ += before * (model[i] - mean_[i]);
    }
  }

  /// The standard deviation, as a vector's length, over the length of the mean.
  [[nodiscard]] std::optional<double> relative() const {
    if (count_ < 2) return std::nullopt;
    double size = 0;
    for (const double value : mean_) size += value * value;
    return squares_ == 0 ? 0 : std::sqrt(squares_ / (count_ - 1) / size);
  }

 private:
  std::vector<double> mean_;
  double squares_ = 0;
  double count_ = 0;
};

}  // namespace

void Repetition::declare(CommandLine& options, const std::string& several_runs) {
  options.count("--runs K", runs, {1, 1000},
                "Of each; more than 1 adds the yardsticks (default: 3 " + several_runs + ")");
  options.count("--repeats N", repeats, {1, 1000},
                "Repeats it all with N seeds, and gives 95% intervals (default: 1)");
  options.count("--seed S", seed, {}, "Picks the start and the sampling (default: 1)");
}

Model compare(const Job& job, const std::vector<Contender>& contenders,
              const Repetition& repetition, TrainingResult& result) {
  std::vector<ModelSpread> spreads(contenders.size());
  Model first;
  const std::size_t total = repetition.repeats * repetition.runs * contenders.size();
  std::optional<Progress> progress;
  // Ctrl-C keeps the finished runs. If there is only one run, it just ends the program.
  if (total > 1) progress.emplace("training", job.is_first());
  std::vector<int> keeps_going{1};
  std::size_t done = 0;
  for (; done < total && keeps_going[0] != 0; job.share(keeps_going)) {
    const std::size_t whose = done % contenders.size();
    const std::uint64_t repeat = done / contenders.size() / repetition.runs;
    const std::uint64_t k = done / contenders.size() % repetition.runs;
    Outcome outcome = contenders[whose].run(repetition.seed_of(repeat), k);
    outcome.repeat = repeat;
    if (job.is_first()) {
      if (done == whose) result.trainers.push_back(contenders[whose].trainer);
      Trainer& trainer = result.trainers[whose];
      trainer.runs.push_back(outcome);
      if (k == 0) spreads[whose] = {};
      if (!outcome.has_diverged) spreads[whose].add(outcome.model);
      const auto spread = spreads[whose].relative();
      if (repeat == 0) trainer.model_spread = spread;
      if (spread && repetition.repeats > 1) trainer.model_spreads[repeat] = *spread;
    }
    if (++done == 1) first = std::move(outcome.model);
    if (progress)
      keeps_going[0] =
          progress->keep_going(static_cast<double>(done) / static_cast<double>(total)) ? 1 : 0;
  }
  result.is_interrupted = done < total;
  return first;
}

}  // namespace redscope::learning
