#include "reducers/trees/layout.hpp"

#include "reducers/blocks.hpp"

namespace redscope {

std::vector<double> Partition::partial_results(std::span<const double> operands,
                                               Arithmetic arithmetic) const {
  const Blocks blocks{operands.size(), ranks};
  std::vector<double> partial(ranks, arithmetic.identity());
  with_fastest(arithmetic, [&](auto join) {
    if (layout == Layout::cyclic) {
      for (std::size_t i = 0, rank = 0; i < operands.size(); ++i) {
        partial[rank] = join(partial[rank], operands[i]);
        if (++rank == ranks) rank = 0;
      }
      return;
    }
    for (std::size_t rank = 0; rank < std::min(ranks, operands.size()); ++rank) {
      double result = partial[rank];
      for (const double operand : operands.subspan(blocks.start(rank), blocks.size(rank)))
        result = join(result, operand);
      partial[rank] = result;
    }
  });
  return partial;
}

Tree Partition::whole_tree(const Tree& over_ranks, std::size_t count) const {
  const Blocks blocks{count, ranks};
  Tree whole;
  whole.order.reserve(count);
  // The fold's value is 1 if a subtree holds any operand, and 0 if all its ranks are empty.
  over_ranks.fold(
      [&](std::uint32_t rank) {
        const std::size_t first = layout == Layout::block ? blocks.start(rank) : rank;
        const std::size_t stride = layout == Layout::block ? 1 : ranks;
        for (std::size_t i = 0, share = blocks.size(rank); i < share; ++i) {
          whole.order.push_back(static_cast<std::uint32_t>(first + i * stride));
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
