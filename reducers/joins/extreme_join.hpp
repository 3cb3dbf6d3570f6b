#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "reducers/numbers/join.hpp"

namespace redscope {

struct NoIndex {
  auto operator<=>(const NoIndex&) const = default;
};

/// MPI_MIN and MPI_MAX of reals, and with an `Index`, MPI_MINLOC and MPI_MAXLOC. No ordered
/// comparison sees a NaN, which could trap.
template <class Value, class Index, bool is_max>
class Extreme {
 public:
  static Join join() {
    if constexpr (std::is_integral_v<Value>) {
      return {.element_bytes = kBytes,
              .apply = apply,
              .is_commutative = true,
              .kind = JoinKind::integer,
              .check = check};
    }
    return {.element_bytes = kBytes,
            .apply = apply,
            .kind = JoinKind::extreme,
            .reduce_exactly = reduce_exactly,
            .check = check,
            .find_unordered = find_unordered};
  }

 private:
  static constexpr bool kHasIndex = !std::is_same_v<Index, NoIndex>;
  static constexpr std::size_t kBytes = sizeof(Value) + (kHasIndex ? sizeof(Index) : 0);

  struct Candidate {
    Value value;
    Index index = {};

    explicit Candidate(const std::byte* place) : value(load_scalar<Value>(place)) {
      if constexpr (kHasIndex) index = load_scalar<Index>(place + sizeof(Value));
    }
    void store(std::byte* place) const {
      store_scalar(place, value);
      if constexpr (kHasIndex) store_scalar(place + sizeof(Value), index);
    }
    // NOLINTNEXTLINE(misc-redundant-expression): std::isnan takes no quadruple
    [[nodiscard]] bool is_nan() const { return value != value; }
    [[nodiscard]] bool is_minus_zero() const {
      return value == 0 && std::signbit(static_cast<double>(value));
    }
    [[nodiscard]] bool beats(const Candidate& other) const {
      return !is_nan() && !other.is_nan() && (is_max ? value > other.value : value < other.value);
    }
    /// A program that flushes subnormals takes these for zero.
    [[nodiscard]] bool may_be_flushed() const {
      if constexpr (std::is_same_v<Value, float> || std::is_same_v<Value, double>)
        return std::fpclassify(value) == FP_SUBNORMAL;
      return false;
    }
  };

  /// As libraries compare: the right one stays unless the left one beats it.
  static Candidate compared(const Candidate& left, Candidate right) {
    if (left.value == right.value) right.index = std::min(left.index, right.index);
    return left.beats(right) ? left : right;
  }

  /// IEEE 754's minimum and maximum: a NaN wins, and -0 is less than 0. Of equal values and of
  /// NaNs, the lowest index wins.
  static Candidate extreme_of(const Rows& rows, std::size_t column) {
    Candidate best(rows.data + column * kBytes);
    for (std::size_t rank = 1; rank < rows.count; ++rank) {
      const Candidate next(rows.row<std::byte>(rank) + column * kBytes);
      if (next.value == best.value || (next.is_nan() && best.is_nan())) {
        best.index = std::min(best.index, next.index);
        if (next.is_minus_zero() != is_max) best.value = next.value;
      } else if (next.is_nan() || next.beats(best)) {
        best = next;
      }
    }
    if constexpr (!std::is_integral_v<Value>) {
      if (best.is_nan()) best.value = static_cast<Value>(std::numeric_limits<double>::quiet_NaN());
    }
    return best;
  }

  static void apply(const void*, const std::byte* left, const std::byte* right, std::byte* results,
                    std::size_t count) {
    for (std::size_t at = 0; at < count * kBytes; at += kBytes)
      compared(Candidate(left + at), Candidate(right + at)).store(results + at);
  }

  static void reduce_exactly(const void*, const Rows& operands, std::byte* results) {
    for (std::size_t column = 0; column < operands.width; ++column)
      extreme_of(operands, column).store(results + column * kBytes);
  }

  static Legality check(const void*, const Rows& column, const std::byte* result, bool) {
    const auto any_operand = [&](auto holds) {
      for (std::size_t rank = 0; rank < column.count; ++rank) {
        if (holds(Candidate(column.row<std::byte>(rank)))) return true;
      }
      return false;
    };
    const Candidate got(result);
    const Candidate best = extreme_of(column, 0);
    if (best.is_nan()) {
      return {
          got.is_nan() || any_operand([&](const Candidate& one) { return one.value == got.value; }),
          column.count > 1};
    }
    const bool has_both_zeros = any_operand([&](const Candidate& one) {
      return one.value == best.value && one.is_minus_zero() != best.is_minus_zero();
    });
    if (got.value == best.value && got.index == best.index)
      return {has_both_zeros || got.is_minus_zero() == best.is_minus_zero(), has_both_zeros};
    const auto is_tiny = [](const Candidate& one) {
      return one.value == 0 || one.may_be_flushed();
    };
    const bool is_flushed = is_tiny(got) && is_tiny(best) &&
                            any_operand([](const Candidate& one) { return one.may_be_flushed(); });
    return {is_flushed, is_flushed};
  }

  static std::array<bool, 2> find_unordered(const std::byte* operands, std::size_t count) {
    std::array<bool, 2> found{};
    for (std::size_t at = 0; at < count * kBytes; at += kBytes) {
      const Candidate operand(operands + at);
      found = {found[0] || operand.is_nan(), found[1] || operand.is_minus_zero()};
    }
    return found;
  }
};

}  // namespace redscope
