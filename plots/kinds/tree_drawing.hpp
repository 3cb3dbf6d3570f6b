#pragma once

#include <algorithm>

#include "plots/figure.hpp"
#include "reducers/trees/tree.hpp"

namespace redscope {

inline TreeDrawing drawing_of(const Tree& tree) {
  TreeDrawing drawing;
  std::vector<TreeDrawing::Node>& nodes = drawing.nodes;
  const auto add = [&](TreeDrawing::Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  };
  tree.fold([&](std::uint32_t operand) { return add({std::to_string(operand)}); },
            [&](std::size_t left, std::size_t right) {
              return add({"", left, right, 1 + std::max(nodes[left].height, nodes[right].height)});
            });
  return drawing;
}

}  // namespace redscope
