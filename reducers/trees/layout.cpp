#include "reducers/trees/layout.hpp"

#include "reducers/blocks.hpp"

namespace redscope {

std::vector<double> Partition::partial_results(std::span<const double> operands,
                                               Arithmetic arithmetic) const {
  const Blocks blocks{operands.size(), ranks};
  std::vector<double> partial(ranks, arithmetic.identity());
  for (std::size_t i = 0, rank = 0, end = blocks.start(1); i < operands.size(); ++i) {
    if (layout == Layout::block && i == end) end = blocks.start(++rank + 1);
    partial[rank] = arithmetic(partial[rank], operands[i]);
    if (layout == Layout::cyclic && ++rank == ranks) rank = 0;
  }
  return partial;
}

Tree Partition::whole_tree(const Tree& over_ranks, std::size_t count) const {
  const Blocks blocks{count, ranks};
  Tree whole;
  whole.order.reserve(count);
  // The fold's value is 1 if a subtree holds any operand, and 0 if all its ranks are empty.
  over_ranks.fold(
      [&](std::uint32_t rank) {
        for (std::size_t i = 0, share = blocks.size(rank); i < share; ++i) {
          const std::size_t at =
              layout == Layout::block ? blocks.start(rank) + i : rank + i * ranks;
          whole.order.push_back(static_cast<std::uint32_t>(at));
          whole.shape.push_leaf();
          if (i > 0) whole.shape.join();
        }
        return rank < count ? 1 : 0;
      },
      [&](int left, int right) {
        if (left + right == 2) whole.shape.join();
        return left | right;
      });
  return whole;
}

}  // namespace redscope
