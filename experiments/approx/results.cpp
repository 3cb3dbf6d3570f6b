#include "experiments/approx/results.hpp"

#include "experiments/approx/flips/flips_result.hpp"
#include "experiments/approx/tuning/tune_result.hpp"
#include "plots/any_result.hpp"

namespace redscope::approx {

void map_value(Mapping& json, KernelRun& run) {
  json("quality", run.quality);
  json("seconds", run.seconds);
}

void map_value(Mapping& json, Technique& technique) {
  json("name", technique.name);
  json("knobs", technique.knobs);
  json("speedup", technique.speedup);
  json("error", technique.error);
  json.unless_empty("speedups", technique.speedups);
  json.unless_empty("errors", technique.errors);
}

void map_value(Mapping& json, ApproxResult& result) {
  map_header(json, result);
  json("kernel", result.kernel);
  json("measure", result.measure);
  json("budget", result.budget);
  json("plain", result.plain);
  json("order_spread", result.order_spread);
  json("techniques", result.techniques);
  json("interrupted", result.is_interrupted);
}

void map_value(Mapping& json, SpeculationResult::Trial& trial) {
  json("speedup", trial.speedup);
  json("reexecuted", trial.reexecuted);
  json("quality", trial.quality);
  json("ordinary_quality", trial.ordinary_quality);
}

void map_value(Mapping& json, SpeculationResult& result) {
  map_header(json, result);
  json("points", result.points);
  json("chunks", result.settings.chunks);
  json.require(result.settings.chunks > 0, "chunks", "at least 1");
  json("window", result.settings.window);
  json("threads", result.settings.threads);
  json("budget", result.settings.budget);
  json("runs", result.trials);
  json.require(!result.trials.empty(), "runs", "at least one");
}

void map_value(Mapping& json, EffectCounts& counts) {
  json("count", counts.count);
  json("by_bit", counts.by_bit);
  Mapping by_target = json.member("by_target");
  for (std::size_t i = 0; i < kTargets.size(); ++i)
    by_target(name(kTargets[i]), counts.by_target[i]);
}

void map_value(Mapping& json, FlipsResult::Protected& protection) {
  json("name", protection.name);
  json("cost", protection.cost);
  json("clean_runs", protection.counts.clean_runs);
  json("false_alarms", protection.counts.false_alarms);
  json("cost_interval", protection.cost_interval);
  json.unless_empty("other_clean_runs", protection.counts.other_clean_runs);
  json.only_if(protection.counts.other_clean_runs > 0, "other_false_alarms",
               protection.counts.other_false_alarms);
  json.unless_empty("harmful", protection.counts.harmful);
  json.only_if(protection.counts.harmful > 0, "caught", protection.counts.caught);
  Mapping effects = json.member("effects");
  for (std::size_t i = 0; i < kEffects.size(); ++i)
    effects(name(kEffects[i]), protection.counts.effects[i]);
}

void map_value(Mapping& json, FlipsResult& result) {
  map_header(json, result);
  json("problem", result.problem);
  json("iterations", result.iterations);
  json("noise", result.noise);
  json.only_if(result.repeats > 1, "repeats", result.repeats);
  json("interrupted", result.is_interrupted);
  json("protections", result.protections);
  json.require(!result.protections.empty(), "protections", "at least one");
}

}  // namespace redscope::approx

namespace redscope {

void add_approx_kinds(std::vector<Kind>& kinds) {
  kinds.push_back(kind_of<approx::ApproxResult>());
  kinds.push_back(kind_of<approx::SpeculationResult>());
  kinds.push_back(kind_of<approx::TuneResult>());
  kinds.push_back(kind_of<approx::FlipsResult>());
}

}  // namespace redscope
