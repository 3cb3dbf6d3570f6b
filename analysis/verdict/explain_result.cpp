#include "analysis/verdict/explain_result.hpp"

namespace redscope {

void map_value(Mapping& json, Landmark& landmark) {
  json("place", landmark.place);
  json.unless_empty("site", landmark.site);
  json.only_if(!landmark.site.empty(), "call", landmark.call);
  json.unless_empty("stack", landmark.stack);
  json.unless_empty("file", landmark.file);
  json("line", landmark.line);
  json("reference", landmark.reference);
  json("other", landmark.other);
  json("ratio", landmark.ratio);
  json("gap", landmark.gap);
  json("yardstick", landmark.yardstick);
  json.unless_empty("noise", landmark.is_noise);
}

void map_value(Mapping& json, Ground& ground) {
  json("reason", ground.reason);
  json.unless_empty("about", ground.about);
  json.unless_empty("count", ground.count);
  json.unless_empty("total", ground.total);
}

void map_value(Mapping& json, GapCurve& curve) {
  json("along", curve.along);
  json("points", curve.points);
  json("verdict_at", curve.verdict_at);
}

/// The document of a traced build has `origins`, even if there are none.
static void map_trace(Mapping& json, ExplainResult& result) {
  if (json.is_reading()) result.is_traced = json.has("origins");
  std::vector<Origin> origins;
  if (result.trace) origins = result.trace->origins;
  json.only_if(result.is_traced || result.trace, "origins", origins);
  json("trace", result.trace);
  if (json.is_reading() && result.trace) result.trace->origins = std::move(origins);
}

void map_value(Mapping& json, ExplainResult& result) {
  map_reruns(json, result);
  json("over", result.over);
  json("verdict", result.verdict);
  json("verdict_on_results", result.verdict_on_results);
  json.unless_empty("grounds", result.grounds);
  json("causes", result.causes);
  map_trace(json, result);
  json("first", result.first);
  json.unless_empty("last_agreement", result.last_agreement);
  json.unless_empty("last_stack", result.last_stack);
  json("reasons", result.reasons);
  if (json.is_reading() ? json.has("cure") : !result.cure.empty())
    map_command(json, "cure", result.cure);
  json.unless_empty("rebuilt", result.is_rebuilt);
  json.unless_empty("arrival_sites", result.arrival_sites);
  json("judged_calls", result.judged_calls);
  json("judged_numbers", result.judged_numbers);
  json("largest_ratio", result.largest_ratio);
  json("digits", result.digits);
  json.unless_empty("least_steady", result.least_steady);
  json.unless_empty("loose_extremes", result.has_loose_extremes);
  json.unless_empty("unsettled", result.unsettled);
  json.unless_empty("unused", result.unused);
  json.only_if(result.verdict_on_results.has_value(), "suggested", result.suggested);
  json.unless_empty("needed", result.needed);
  json("field", result.field);
  json("set_aside", result.set_aside);
  json("curves", result.curves);
  json.inlined("output", result.found);
}

}  // namespace redscope
