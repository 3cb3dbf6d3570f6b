#include "analysis/trace/trace_result.hpp"

namespace redscope {

void map_value(Mapping& json, SourcePlace& place) {
  json("file", place.file);
  json("line", place.line);
  json("function", place.function);
  json.unless_empty("text", place.text);
}

void map_value(Mapping& json, Handover& handover) {
  json("kind", handover.kind);
  map_value(json, handover.place);
  json("rank", handover.rank);
  json("thread", handover.thread);
  json.unless_empty("visit", handover.visit);
  json("statements_ago", handover.statements_ago);
  json("reductions_before", handover.reductions_before);
}

void map_value(Mapping& json, WrongOperand& operand) {
  json.unless_empty("name", operand.name);
  json("value", operand.value);
  json("other", operand.other);
  json("history", operand.history);
  json("other_history", operand.other_history);
}

void map_value(Mapping& json, Origin& origin) {
  map_value(json, origin.place);
  json.unless_empty("first_line", origin.first_line);
  json.unless_empty("context", origin.context);
  json.unless_empty("stack", origin.stack);
  json("run", origin.run);
  json("other_run", origin.other_run);
  json("rank", origin.rank);
  json("thread", origin.thread);
  json("visit", origin.visit);
  json("reductions_before", origin.reductions_before);
  json("last_reduction", origin.last_reduction);
  json.unless_empty("indices", origin.indices);
  json("result", origin.result);
  json("other_result", origin.other_result);
  json("operand", origin.operand);
  json("symptoms", origin.symptoms);
  json("visits", origin.visits);
  json("other_visits", origin.other_visits);
  json("descendants", origin.descendants);
}

void map_value(Mapping& json, TraceResult& result) {
  json("outcome", result.outcome);
  json.unless_empty("sums", result.sums);
  json("statements", result.statements);
  json("compared", result.compared);
  json("runs", result.runs);
  json.unless_empty("spread_run", result.spread_run);
  json.unless_empty("spread", result.spread);
  json.unless_empty("descent", result.descent);
  json("origin_at", result.origin_at);
}

}  // namespace redscope
