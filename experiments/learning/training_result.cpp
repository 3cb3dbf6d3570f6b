#include "experiments/learning/training_result.hpp"

#include "experiments/learning/median.hpp"

namespace redscope::learning {

std::vector<const TrainingRun*> Trainer::sound_runs() const {
  std::vector<const TrainingRun*> sound;
  for (const TrainingRun& run : runs) {
    if (!run.has_diverged) sound.push_back(&run);
  }
  return sound;
}

std::vector<double> Trainer::values(const RunMeasure& measure) const {
  std::vector<double> values;
  for (const TrainingRun* run : sound_runs()) {
    if (const auto value = measure(*run)) values.push_back(*value);
  }
  return values;
}

std::optional<double> Trainer::median(const RunMeasure& measure) const {
  return median_of(values(measure));
}

void map_value(Mapping& json, LearningCurve& curve) {
  json("passes", curve.passes);
  json("seconds", curve.seconds);
  json("score", curve.score);
  json.require(!curve.score.empty(), "score", "at least one number");
  json.require(curve.passes.size() == curve.score.size(), "passes", "as long as the score");
  json.require(curve.seconds.size() == curve.score.size(), "seconds", "as long as the score");
}

void map_value(Mapping& json, TrainingRun& run) {
  json("diverged", run.has_diverged);
  if (!run.has_diverged) json("quality", run.quality);
  json("bytes_sent", run.bytes_sent);
  json("delay", run.delay);
  json("lost_share", run.lost_share);
  json("max_staleness", run.max_staleness);
  json("mean_staleness", run.mean_staleness);
  json("slack", run.slack);
  json("wpc", run.wpc);
  json("progress", run.progress);
  json.derived("seconds", run.seconds());
}

void map_value(Mapping& json, Trainer& trainer) {
  json("name", trainer.name);
  json("role", trainer.role);
  json("runs", trainer.runs);
  json.require(!trainer.runs.empty(), "runs", "at least one");
  json("model_spread", trainer.model_spread);
}

void map_value(Mapping& json, TrainingResult::Problem& problem) {
  json("name", problem.name);
  json("source", problem.source);
  json("description", problem.description);
  json("epochs", problem.schedule.epochs);
  json.unless_empty("step", problem.schedule.step);
  json.unless_empty("decay", problem.schedule.decay);
}

void map_training(Mapping& json, TrainingResult& result) {
  map_header(json, result);
  json("problem", result.problem);
  json("quality", result.judged_by);
  json("interrupted", result.is_interrupted);
  json("contenders", result.trainers);
  json.require(!result.trainers.empty(), "contenders", "at least one");
  const TrainingRun& first = result.first_run();
  if (!first.has_diverged) json.derived(name(result.judged_by), first.quality);
  json.derived("train_seconds", first.seconds());
}

}  // namespace redscope::learning
