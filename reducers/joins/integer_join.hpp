#pragma once

#include <algorithm>
#include <limits>

#include "reducers/joins/predefined_join.hpp"

namespace redscope {

/// MPI's ops on integers and logicals. Sums and products wrap, as C's unsigned ones do.
template <class T>
class Integers {
 public:
  static Join join(PredefinedOp op) {
    using enum PredefinedOp;
    static constexpr std::array kOps{sum, prod, min, max, land, lor, lxor, band, bor, bxor};
    return {.element_bytes = sizeof(T),
            .apply = apply,
            .is_commutative = true,
            .context = &kOps.at(static_cast<std::size_t>(op)),
            .kind = JoinKind::integer,
            .check = check};
  }

 private:
  static T joined(PredefinedOp op, T a, T b) {
    using enum PredefinedOp;
    const std::uint64_t x = static_cast<std::make_unsigned_t<T>>(a);
    const std::uint64_t y = static_cast<std::make_unsigned_t<T>>(b);
    switch (op) {
      case sum: return static_cast<T>(x + y);
      case prod: return static_cast<T>(x * y);
      case land: return static_cast<T>(x != 0 && y != 0);
      case lor: return static_cast<T>(x != 0 || y != 0);
      case lxor: return static_cast<T>((x != 0) != (y != 0));
      case band: return static_cast<T>(x & y);
      case bor: return static_cast<T>(x | y);
      case bxor: return static_cast<T>(x ^ y);
      default: return op == min ? std::min(a, b) : std::max(a, b);
    }
  }

  static void apply(const void* op, const std::byte* left, const std::byte* right,
                    std::byte* results, std::size_t count) {
    for (std::size_t at = 0; at < count * sizeof(T); at += sizeof(T)) {
      store_scalar(results + at, joined(*static_cast<const PredefinedOp*>(op),
                                        load_scalar<T>(left + at), load_scalar<T>(right + at)));
    }
  }

  /// Whether some order overflows, which leaves a signed result undefined.
  static bool may_overflow(PredefinedOp op, const Rows& column) {
    std::array<T, 2> sums_by_sign{};
    T product = 1;
    for (std::size_t rank = 0; rank < column.count; ++rank) {
      const T operand = load_scalar<T>(column.row<std::byte>(rank));
      T& sum = sums_by_sign[operand > 0 ? 1 : 0];
      if (op == PredefinedOp::sum && __builtin_add_overflow(sum, operand, &sum)) return true;
      if (op == PredefinedOp::prod && operand != 0 &&
          __builtin_mul_overflow(product, operand, &product))
        return true;
    }
    return false;
  }

  static Legality check(const void* context, const Rows& column, const std::byte* result, bool) {
    const auto op = *static_cast<const PredefinedOp*>(context);
    T expected = load_scalar<T>(column.data);
    for (std::size_t rank = 1; rank < column.count; ++rank)
      expected = joined(op, expected, load_scalar<T>(column.row<std::byte>(rank)));
    const T got = load_scalar<T>(result);
    if (op >= PredefinedOp::land && op <= PredefinedOp::lxor)  // Fortran's true need not be 1
      return {(got != 0) == (expected != 0)};
    if (got != expected && std::is_signed_v<T> && may_overflow(op, column))
      return {.is_judged = false};
    return {got == expected};
  }
};

}  // namespace redscope
