#include "analysis/reveal/reveal_result.hpp"

#include "analysis/trees/tree_json.hpp"

namespace redscope {

void map_value(Mapping& json, RevealResult& result) {
  map_header(json, result);
  json("call", result.call);
  json("count", result.count);
  json.member("type").as_choice(result.type, kElementTypes);
  json("root", result.root);
  json("warm_up_calls", result.warm_up_calls);
  json("probes", result.probes);
  json("treeless_element", result.treeless_element);
  Mapping replayed = json.member("replayed");
  replayed("sums", result.replayed_sums);
  replayed("mismatches", result.mismatches);
  json.derived("confirmed", result.is_confirmed());
  json("disagreeing_ranks", result.disagreeing_ranks);
  json("algorithms", result.algorithms);
  json("trees", result.segments);
  json.require(
      result.segments.empty() || std::ssize(result.segments[0].tree.order) <= result.run.ranks,
      "trees", "over the ranks of the run");
}

}  // namespace redscope
