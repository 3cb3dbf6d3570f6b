#include "analysis/documents/reveal_document.hpp"

#include <nlohmann/json.hpp>

#include "analysis/reveal/naming.hpp"
#include "analysis/trees/tree_json.hpp"

namespace redscope {

Json reveal_document(std::string_view call, ElementType type, const CallShape& shape,
                     const Revelation& found, const RunRecord& run) {
  Json document = new_document("reveal", run);
  document["call"] = call;
  document["count"] = shape.count;
  document["type"] = name(type);
  document["root"] = shape.root;
  document["warm_up_calls"] = kWarmUpCalls;
  document["probes"] = found.probes;
  if (found.treeless_element) document["treeless_element"] = *found.treeless_element;
  document["replayed"] = {{"sums", found.replayed_sums}, {"mismatches", found.mismatches}};
  document["confirmed"] = found.is_confirmed();
  document["disagreeing_ranks"] = found.disagreeing_ranks;
  document["algorithms"] =
      found.is_confirmed() ? matching_reducers(found.segments, shape) : std::vector<std::string>{};
  document["trees"] = Json::array();
  for (const auto& [first, end, tree] : found.segments) {
    document["trees"].push_back({{"elements", {first, end - 1}},
                                 {"height", tree.shape.height()},
                                 {"tree", nested_pairs(tree)}});
  }
  return document;
}

}  // namespace redscope
