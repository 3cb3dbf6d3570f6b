#include "analysis/compare/blame_result.hpp"

namespace redscope {

void map_value(Mapping& json, Culprit& culprit) {
  map_value(json, culprit.site);
  json("runs", culprit.runs);
  json("moved_runs", culprit.moved_runs);
  json("effect", culprit.effect);
}

void map_value(Mapping& json, BlameResult& result) {
  map_reruns(json, result);
  json("culprits", result.culprits);
  if (!result.obstacle.empty()) return;
  json("outcome", result.outcome);
  json("confirming_orders", result.confirming_orders);
  if (json.is_reading() ? json.has("cure") : !result.cure.empty())
    map_command(json, "cure", result.cure);
  json.unless_empty("cure_fails", result.cure_fails);
  json.unless_empty("ending", result.ending);
  json.unless_empty("noise", result.noise);
  json.unless_empty("resumed", result.resumed);
}

}  // namespace redscope
