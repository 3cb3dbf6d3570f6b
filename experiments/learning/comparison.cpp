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

Model compare(const Job& job, const std::vector<Contender>& contenders, std::uint64_t runs,
              TrainingResult& result) {
  std::vector<ModelSpread> spreads(contenders.size());
  Model first;
  const std::size_t total = runs * contenders.size();
  std::optional<Progress> progress;
  if (total > 1) progress.emplace("training", job.is_first());  // a lone run has nothing to keep
  std::vector<int> keeps_going{1};
  std::size_t done = 0;
  for (; done < total && keeps_going[0] != 0; job.share(keeps_going)) {
    const std::size_t whose = done % contenders.size();
    const Contender& contender = contenders[whose];
    Outcome outcome = contender.run(done / contenders.size());
    if (job.is_first()) {
      if (done == whose) result.trainers.push_back({contender.name, contender.role});
      result.trainers[whose].runs.push_back(outcome);
      if (!outcome.has_diverged) spreads[whose].add(outcome.model);
    }
    if (++done == 1) first = std::move(outcome.model);
    if (progress)
      keeps_going[0] =
          progress->keep_going(static_cast<double>(done) / static_cast<double>(total)) ? 1 : 0;
  }
  for (std::size_t i = 0; i < result.trainers.size(); ++i)
    result.trainers[i].model_spread = spreads[i].relative();
  result.is_interrupted = done < total;
  return first;
}

}  // namespace redscope::learning
