#include "reducers/mpi/combiner.hpp"

#include <algorithm>
#include <numeric>

#include "reducers/exact/default_float_environment.hpp"
#include "reducers/mpi/exact_columns.hpp"

namespace redscope {
namespace {

/// Joins two rows or more: each pair into its left operand's place, and the last into `results`.
void follow_tree(const Tree& tree, const Rows& rows, const Join& join, std::byte* results) {
  std::size_t joins_left = rows.count - 1;
  tree.fold(
      [&](std::uint32_t rank) { return rank < rows.count ? rows.row<std::byte>(rank) : nullptr; },
      [&](std::byte* left, std::byte* right) {
        if (left == nullptr || right == nullptr) return left == nullptr ? right : left;
        std::byte* const joined = --joins_left == 0 ? results : left;
        join.apply(join.context, left, right, joined, rows.width);
        return joined;
      });
}

}  // namespace

Combiner::Combiner(const Reducer& reducer, const CallShape& shape, const Join& join)
    : reducer_(reducer),
      shape_(shape),
      join_(join),
      is_exact_(reducer.kind() == Reducer::Kind::exact && join.is_float_sum()) {
  if (reducer.is_replay() && shape.count > 0) segment_ = reducer.segment_at(shape, 0);
}

void Combiner::combine(const Rows& rows, std::size_t first, std::byte* results) {
  if (join_.kind == JoinKind::user) return follow_trees(rows, first, results);
  const DefaultFloatEnvironment environment;
  if (is_exact_) return sum_columns_exactly(rows, join_.floats->type, results);
  if (reducer_.kind() == Reducer::Kind::exact && join_.reduce_exactly != nullptr)
    return join_.reduce_exactly(join_.context, rows, results);
  follow_trees(rows, first, results);
}

[[gnu::noinline]] void Combiner::follow_trees(const Rows& rows, std::size_t first,
                                              std::byte* results) {
  if (rows.count == 1) {
    std::copy_n(rows.data, rows.width * join_.element_bytes, results);
    return;
  }
  if (!join_.has_many_orders(rows.count))  // so no tree need be drawn
    return join_.apply(join_.context, rows.data, rows.row<std::byte>(1), results, rows.width);
  for (std::size_t done = 0; done < rows.width;) {
    const std::size_t element = first + done;
    if (element < segment_.first || element >= segment_.end) {
      segment_ = reducer_.segment_at(shape_, element);
    }
    if (join_.keeps_rank_order)
      std::iota(segment_.tree.order.begin(), segment_.tree.order.end(), 0U);
    const std::size_t offset = done * join_.element_bytes;
    const Rows part{rows.data + offset, rows.stride, rows.count,
                    std::min(rows.width - done, segment_.end - element)};
    follow_tree(segment_.tree, part, join_, results + offset);
    done += part.width;
  }
}

}  // namespace redscope
