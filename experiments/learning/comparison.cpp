#include "experiments/learning/comparison.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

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

Json run_json(const Outcome& outcome) {
  Json run{{"diverged", outcome.has_diverged}};
  if (!outcome.has_diverged) run["quality"] = json_number(outcome.quality);
  run["seconds"] = outcome.progress.back().seconds;
  for (const auto& [key, value] : outcome.figures) run[key] = json_number(value);
  for (const auto& [passes, seconds, score] : outcome.progress) {
    run["progress"]["passes"].push_back(passes);
    run["progress"]["seconds"].push_back(seconds);
    run["progress"]["score"].push_back(json_number(score));
  }
  return run;
}

}  // namespace

Outcome compare(const Job& job, const std::vector<Contender>& contenders, std::uint64_t runs,
                const std::string& quality_key, Json& document) {
  std::vector<ModelSpread> spreads(contenders.size());
  Json entries = Json::array();
  Outcome first;
  const std::size_t total = runs * contenders.size();
  std::optional<Progress> progress;
  if (total > 1) progress.emplace("training", job.is_first());  // a lone run has nothing to keep
  std::vector<int> keeps_going{1};
  std::size_t done = 0;
  for (; done < total && keeps_going[0] != 0; job.share(keeps_going)) {
    const std::size_t whose = done % contenders.size();
    const Contender& contender = contenders[whose];
    Outcome outcome = contender.run(done / contenders.size());
    if (whose == entries.size())
      entries.push_back({{"name", contender.name}, {"role", contender.role}});
    if (job.is_first()) entries[whose]["runs"].push_back(run_json(outcome));
    if (job.is_first() && !outcome.has_diverged) spreads[whose].add(outcome.model);
    if (++done == 1) first = std::move(outcome);
    if (progress)
      keeps_going[0] =
          progress->keep_going(static_cast<double>(done) / static_cast<double>(total)) ? 1 : 0;
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (const auto spread = spreads[i].relative())
      entries[i]["model_spread"] = json_number(*spread);
  }
  document["quality"] = quality_key;
  if (!first.has_diverged) document[quality_key] = json_number(first.quality);
  if (job.is_first()) document["train_seconds"] = first.progress.back().seconds;
  document["interrupted"] = done < total;
  document["contenders"] = std::move(entries);
  return first;
}

Status status_of_comparison(const Json& document) {
  for (const Json& contender : document["contenders"]) {
    for (const Json& run : contender["runs"]) {
      if (run["diverged"] == true) return Status::finding;
    }
  }
  return document["interrupted"] == true ? Status::inconclusive : Status::fine;
}

}  // namespace redscope::learning
