#include "reducers/trees/algorithms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "reducers/blocks.hpp"

namespace redscope {
namespace {

using Node = LinkedTree::Node;
using Nodes = std::vector<Node>;

/// The ranks from `first` on, wrapping round.
Nodes ranks_from(std::size_t first, std::size_t ranks) {
  Nodes nodes = given_order(ranks);
  std::rotate(nodes.begin(), nodes.begin() + static_cast<std::ptrdiff_t>(first), nodes.end());
  return nodes;
}

/// In each round, the ranks that still hold a sum form groups of `radix`. The first of a group adds
/// the others, the nearest first.
Node join_knomial(LinkedTree& links, Nodes nodes, std::size_t radix) {
  for (std::size_t gap = 1; gap < nodes.size(); gap *= radix) {
    for (std::size_t child = gap; child < nodes.size(); child += gap) {
      const std::size_t parent = child - child % (gap * radix);
      if (parent != child) nodes[parent] = links.join(nodes[parent], nodes[child]);
    }
  }
  return nodes[0];
}

/// The lowest ranks add in pairs until a power of two is left. Those then use recursive doubling.
Node join_doubling(LinkedTree& links, const Nodes& nodes) {
  Nodes left(std::bit_floor(nodes.size()));
  const std::size_t pairs = nodes.size() - left.size();
  for (std::size_t i = 0; i < left.size(); ++i) {
    left[i] = i < pairs ? links.join(nodes[2 * i], nodes[2 * i + 1]) : nodes[i + pairs];
  }
  return join_knomial(links, std::move(left), 2);
}

/// x0 + (x1 + (x2 + ...)), whichever rank is the root.
Segment linear(const CallShape& call, std::size_t, std::size_t) {
  Tree tree{given_order(call.ranks), {}};
  for (std::size_t rank = 0; rank < call.ranks; ++rank) tree.shape.push_leaf();
  for (std::size_t rank = 1; rank < call.ranks; ++rank) tree.shape.join();
  return {0, call.count, std::move(tree)};
}

Segment knomial(const CallShape& call, std::size_t, std::size_t radix) {
  LinkedTree links(call.ranks);
  const Node root = join_knomial(links, ranks_from(call.root, call.ranks), radix == 0 ? 4 : radix);
  return {0, call.count, links.tree(root)};
}

Segment binomial(const CallShape& call, std::size_t element, std::size_t) {
  return knomial(call, element, 2);
}

/// Counted from the root, rank v on a level of w ranks adds v + w and then v + 2w.
Segment binary(const CallShape& call, std::size_t, std::size_t) {
  LinkedTree links(call.ranks);
  Nodes nodes = ranks_from(call.root, call.ranks);
  for (std::size_t parent = call.ranks; parent-- > 0;) {
    const std::size_t width = std::bit_floor(parent + 1);
    for (const std::size_t child : {parent + width, parent + 2 * width}) {
      if (child < call.ranks) nodes[parent] = links.join(nodes[parent], nodes[child]);
    }
  }
  return {0, call.count, links.tree(nodes[0])};
}

Segment recursive_doubling(const CallShape& call, std::size_t, std::size_t) {
  LinkedTree links(call.ranks);
  return {0, call.count, links.tree(join_doubling(links, given_order(call.ranks)))};
}

/// Recursive halving pairs the same ranks as doubling does. With too few elements to halve,
/// Open MPI uses its linear algorithm.
Segment rabenseifner(const CallShape& call, std::size_t element, std::size_t) {
  if (call.count < std::bit_floor(call.ranks)) return linear(call, element, 0);
  return recursive_doubling(call, element, 0);
}

/// Block b travels round the ring from rank b; the first blocks are one longer. With fewer elements
/// than ranks, Open MPI uses recursive doubling.
Segment ring(const CallShape& call, std::size_t element, std::size_t) {
  if (call.count < call.ranks) return recursive_doubling(call, element, 0);
  const Blocks blocks{call.count, call.ranks};
  const std::size_t block = blocks.holding(element);
  return {blocks.start(block), blocks.start(block + 1),
          Tree{ranks_from(block, call.ranks), left_to_right(call.ranks)}};
}

/// Binomial within each node, then recursive doubling among the nodes.
Segment two_level(const CallShape& call, std::size_t, std::size_t ranks_per_node) {
  std::vector<Nodes> by_leader(call.ranks);
  for (Node rank = 0; rank < call.ranks; ++rank) {
    const std::size_t found = call.node_leaders.empty() ? 0 : call.node_leaders[rank];
    by_leader[ranks_per_node == 0 ? found : rank - rank % ranks_per_node].push_back(rank);
  }
  LinkedTree links(call.ranks);
  Nodes node_sums;
  for (Nodes& node : by_leader) {
    if (!node.empty()) node_sums.push_back(join_knomial(links, std::move(node), 2));
  }
  return {0, call.count, links.tree(join_doubling(links, node_sums))};
}

constexpr std::array kAlgorithms{Algorithm{"linear", linear},
                                 Algorithm{"binomial", binomial},
                                 Algorithm{"binary", binary},
                                 Algorithm{"knomial", knomial, 2},
                                 Algorithm{"recursive-doubling", recursive_doubling},
                                 Algorithm{"rabenseifner", rabenseifner},
                                 Algorithm{"ring", ring},
                                 Algorithm{"two-level", two_level, 1, true}};

}  // namespace

std::span<const Algorithm> algorithms() { return kAlgorithms; }

}  // namespace redscope
