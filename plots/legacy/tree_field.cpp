#include "plots/legacy/tree_field.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace redscope {
namespace {

/// Appends the subtree's nodes, and returns the place of its root.
std::size_t append(const Field& tree, std::size_t depth, std::vector<TreeDrawing::Node>& nodes) {
  if (depth >= kMostLeavesInDrawing || nodes.size() >= 2 * kMostLeavesInDrawing - 1) {
    tree.refuse(fmt::format("part of a tree of at most {} leaves", kMostLeavesInDrawing));
  }
  if (tree.is_list()) {
    const std::vector<Field> children = tree.items();
    if (children.size() != 2) tree.refuse("a pair of trees");
    const std::size_t left = append(children[0], depth + 1, nodes);
    const std::size_t right = append(children[1], depth + 1, nodes);
    nodes.push_back({"", left, right, 1 + std::max(nodes[left].height, nodes[right].height)});
  } else {
    if (tree.count() >= kMostLeavesInDrawing) tree.refuse("the position of a leaf");
    nodes.push_back({tree.count_digits()});
  }
  return nodes.size() - 1;
}

}  // namespace

TreeDrawing drawing_in(const Field& tree) {
  TreeDrawing drawing;
  append(tree, 0, drawing.nodes);
  return drawing;
}

}  // namespace redscope
