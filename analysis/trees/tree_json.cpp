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

}  // namespace

void map_value(Mapping& json, Tree& tree) {
  if (!json.is_reading()) return void(*json.json() = nested_pairs(tree));
  if (json.json() == nullptr) json.refuse("a tree");
  tree = tree_in(*json.json());
}

Tree tree_in(const Json& pairs) {
  Tree tree;
  append(tree, pairs);
  std::vector<std::uint32_t> ranks = tree.order;
  std::ranges::sort(ranks);
  if (ranks != given_order(ranks.size()))
    throw UserError("a tree must hold each rank once, from 0");
  return tree;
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

}  // namespace redscope
