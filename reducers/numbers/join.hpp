#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "reducers/mpi/rows.hpp"
#include "reducers/numbers/arithmetic.hpp"
#include "reducers/numbers/elements.hpp"
#include "reducers/numbers/join_kind.hpp"
#include "reducers/numbers/scalar.hpp"

namespace redscope {

struct FloatOperation {
  ElementType type;
  Operation operation;
};

/// How a result stands to its operands.
struct Legality {
  bool is_legal = true;   ///< some order may give it
  bool can_move = false;  ///< another order may give other bits
  double ulps = 0;        ///< from the correctly rounded sum, if it is a sum
};

/// How a reduction combines two elements: what MPI describes by a datatype and an op.
struct Join {
  std::size_t element_bytes;
  /// joined[i] = left[i] op right[i]. `joined` may be `left`. The arrays are aligned for a type of
  /// `element_bytes` whose own alignment is 8 bytes or less.
  void (*apply)(const void* context, const std::byte* left, const std::byte* right,
                std::byte* joined, std::size_t count);
  /// Whether a op b always has the bits of b op a, NaN payloads aside. MPI's `commute` flag only
  /// permits the swap, and does not promise this.
  bool is_commutative = false;
  const void* context = nullptr;  ///< passed to `apply`
  /// Set by `float_join` alone. Exact sums, error measurement and `native` need it; trees do not.
  std::optional<FloatOperation> floats = {};

  JoinKind kind = JoinKind::user;
  bool keeps_rank_order = false;       ///< as for an op that is declared non-commutative
  std::span<const Field> fields = {};  ///< they repeat until the element is full
  std::size_t most_bytes_whole = 0;    ///< a call up to this long is not shared out among the ranks

  std::uint32_t code = 0;  ///< set by `predefined_join` alone; see `code_of`

  // Each of these is null where the join has no such thing.

  /// Gives results that depend on no order.
  void (*reduce_exactly)(const void* context, const Rows& operands, std::byte* results) = nullptr;
  /// Judges a result of one column of operands.
  Legality (*check)(const void* context, const Rows& column, const std::byte* result,
                    bool rounds_to_nearest) = nullptr;
  /// Whether a NaN, and whether a -0, is among the operands of an extreme.
  std::array<bool, 2> (*find_unordered)(const std::byte* operands, std::size_t count) = nullptr;

  /// Whether two trees over that many operands can give different results.
  [[nodiscard]] bool has_many_orders(std::size_t operands) const {
    return operands > (is_commutative || keeps_rank_order ? 2 : 1);
  }

  [[nodiscard]] bool is_float_sum() const { return floats && floats->operation == Operation::sum; }
};

/// The sum or the product of a floating-point type. It lasts as long as the process.
const Join& float_join(ElementType type, Operation operation);

/// Reduces exactly where the join can, and else in the order of the rows, which it leaves alone.
void reduce_in_fixed_order(const Join& join, const Rows& operands, std::byte* results);

}  // namespace redscope
