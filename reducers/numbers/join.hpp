#pragma once

#include <cstddef>
#include <optional>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/numbers/elements.hpp"

namespace redscope {

struct FloatOperation {
  ElementType type;
  Operation operation;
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

  /// Whether two trees over that many operands can give different results.
  [[nodiscard]] bool has_many_orders(std::size_t operands) const {
    return operands > (is_commutative ? 2 : 1);
  }

  [[nodiscard]] bool is_float_sum() const { return floats && floats->operation == Operation::sum; }
};

/// The sum or the product of a floating-point type. It lasts as long as the process.
const Join& float_join(ElementType type, Operation operation);

}  // namespace redscope
