#include "analysis/trees/trees_result.hpp"

#include "analysis/exhaustive/family_size.hpp"
#include "analysis/trees/tree_json.hpp"

namespace redscope {

void map_value(Mapping& json, TreesResult::Sample& sample) {
  json("trial", sample.trial);
  if (!json.is_reading()) json.derived("height", sample.tree.shape.height());
  json("tree", sample.tree);
  json.require(sample.tree.order.size() <= kMostLeavesDrawn, "tree", "small enough to draw");
}

void map_value(Mapping& json, TreesResult::FamilyTrees& family) {
  json("members", family.members);
  json("digits", family.digits);
  json("approximately", family.approximately);
  json.unless_empty("samples", family.samples);
}

void map_value(Mapping& json, TreesResult& result) {
  map_header(json, result);
  json("count", result.count);
  json.by_name("families", result.families, &TreesResult::FamilyTrees::name);
}

TreesResult count_trees(std::uint64_t leaves, std::span<const Family> families,
                        std::uint64_t samples, const RunRecord& run) {
  TreesResult result;
  result.run = run;
  result.count = leaves;
  for (const Family family : families) {
    const FamilySize size = family_size(family, leaves);
    auto& trees = result.families.emplace_back();
    trees.name = name(family);
    if (size.exact) trees.members = BigCount{*size.exact};
    trees.digits = size.digits;
    trees.approximately = size.approximately;
    if (leaves > kMostLeavesDrawn) continue;
    for (std::uint64_t trial = 0; trial < samples && (trial == 0 || size.exact != "1"); ++trial)
      trees.samples.push_back({trial, random_tree(family, leaves, {run.seed, trial})});
  }
  return result;
}

}  // namespace redscope
