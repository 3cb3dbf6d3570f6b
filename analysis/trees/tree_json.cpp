#include "analysis/trees/tree_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/user_error.hpp"

namespace redscope {
namespace {

void append(Tree& tree, const Json& node) {
  if (node.is_array() && node.size() == 2) {
    append(tree, node[0]);
    append(tree, node[1]);
    tree.shape.join();
  } else if (node.is_number_unsigned() && node < kMostLeaves) {
    tree.order.push_back(node.get<std::uint32_t>());
    tree.shape.push_leaf();
  } else {
    throw UserError("a tree must be a rank or a pair of trees");
  }
}

Json nested_pairs(const Tree& tree) {
  return tree.fold([](std::uint32_t operand) { return Json(operand); },
                   [](Json left, Json right) {
                     Json pair = Json::array();
                     pair.push_back(std::move(left));
                     pair.push_back(std::move(right));
                     return pair;
                   });
}

/// A segment that must start at the element `segment.first`.
struct NextSegment {
  Segment& segment;
};

void map_value(Mapping& json, NextSegment& next) {
  Segment& segment = next.segment;
  json.derived("elements", std::array{segment.first, segment.end - 1});
  if (json.is_reading()) {
    const Json* ends = json.member("elements").json();
    if (ends == nullptr || !ends->is_array() || ends->size() < 2 || (*ends)[0] != segment.first ||
        !(*ends)[1].is_number_unsigned() || (*ends)[1] < segment.first || (*ends)[1] >= INT64_MAX) {
      throw UserError("the ranges of elements must follow each other, from 0");
    }
    segment.end = (*ends)[1].get<std::size_t>() + 1;
  } else {
    json.derived("height", segment.tree.shape.height());
  }
  json("tree", segment.tree);
}

}  // namespace

void map_value(Mapping& json, Tree& tree) {
  if (!json.is_reading()) {
    *json.json() = nested_pairs(tree);
    return;
  }
  if (json.json() == nullptr) json.refuse("a tree");
  tree = {};
  append(tree, *json.json());
  std::vector<std::uint32_t> ranks = tree.order;
  std::ranges::sort(ranks);
  if (ranks != given_order(ranks.size()))
    throw UserError("a tree must hold each rank once, from 0");
}

void map_value(Mapping& json, std::vector<Segment>& segments) {
  segments.resize(json.open_list(segments.size()));
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (json.is_reading() && i > 0) segments[i].first = segments[i - 1].end;
    NextSegment next{segments[i]};
    json.map_item(i, next);
    if (segments[i].tree.order.size() != segments[0].tree.order.size()) {
      throw UserError("its trees differ in their number of ranks");
    }
  }
}

}  // namespace redscope
