#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "reducers/joins/exact_expansion.hpp"
#include "reducers/joins/wide_float_environment.hpp"
#include "reducers/numbers/join.hpp"

namespace redscope {

/// Sums and products of long doubles or quadruples. A complex element has two `parts`.
template <class Real, std::size_t parts>
class WideReals {
 public:
  static Join join(Operation operation) {
    const bool is_sum = operation == Operation::sum;
    return {.element_bytes = kBytes,
            .apply = is_sum ? add : multiply,
            .is_commutative = true,
            .kind = JoinKind::wide,
            .reduce_exactly = is_sum ? reduce_exactly : nullptr,
            .check = is_sum ? check : nullptr};
  }

 private:
  static constexpr std::size_t kBytes = parts * sizeof(Real);
  static constexpr int kDigits = std::is_same_v<Real, long double> ? LDBL_MANT_DIG : 113;

  static Real part(const std::byte* elements, std::size_t index) {
    return load_scalar<Real>(elements + index * sizeof(Real));
  }

  static bool is_finite(Real value) { return value * 0 == 0; }

  static void add(const void*, const std::byte* left, const std::byte* right, std::byte* results,
                  std::size_t count) {
    for (std::size_t i = 0; i < count * parts; ++i)
      store_scalar(results + i * sizeof(Real), part(left, i) + part(right, i));
  }

  static void multiply(const void*, const std::byte* left, const std::byte* right,
                       std::byte* results, std::size_t count) {
    for (std::size_t i = 0; i < count * parts; i += parts) {
      Real real = part(left, i) * part(right, i);
      if constexpr (parts == 2) {
        real -= part(left, i + 1) * part(right, i + 1);
        store_scalar(results + (i + 1) * sizeof(Real),
                     part(left, i) * part(right, i + 1) + part(left, i + 1) * part(right, i));
      }
      store_scalar(results + i * sizeof(Real), real);
    }
  }

  static Real exact_sum(const Rows& rows, std::size_t index, ExactExpansion<Real>& expansion) {
    Real non_finite = 0;
    Real largest = 0;
    for (std::size_t rank = 0; rank < rows.count; ++rank) {
      const Real operand = part(rows.row<std::byte>(rank), index);
      if (!is_finite(operand)) non_finite += operand;
      largest = std::max(largest, magnitude_of(operand));
    }
    if (non_finite != 0) {
      return magnitude_of(non_finite) > 0
                 ? non_finite
                 : static_cast<Real>(std::numeric_limits<double>::quiet_NaN());
    }
    // Near overflow, make room for any number of ranks. That costs only bits below 2^-16,400.
    constexpr double kRoom = 0x1p32;
    const Real scale = is_finite(largest * kRoom) ? 1 : kRoom;
    expansion.clear();
    for (std::size_t rank = 0; rank < rows.count; ++rank)
      expansion.add(part(rows.row<std::byte>(rank), index) / scale);
    return expansion.rounded() * scale;
  }

  [[gnu::noinline]] static void sum_exactly(const Rows& operands, std::byte* results) {
    ExactExpansion<Real> expansion;
    for (std::size_t i = 0; i < operands.width * parts; ++i)
      store_scalar(results + i * sizeof(Real), exact_sum(operands, i, expansion));
  }

  static void reduce_exactly(const void*, const Rows& operands, std::byte* results) {
    const WideFloatEnvironment environment;
    sum_exactly(operands, results);
  }

  static double in_ulps(Real error, Real exact) {
    if (error == 0) return 0;
    if (exact == 0 || !is_finite(error)) return HUGE_VAL;
    const int exponent = std::max(std::ilogb(static_cast<long double>(exact)), LDBL_MIN_EXP - 1);
    return std::ldexp(static_cast<double>(error / std::ldexp(1.0L, exponent)), kDigits - 1);
  }

  /// Wilkinson's bound is (n - 1)u of the operands' sizes. Rounding the exact sum adds one u, and
  /// the margins are those of Summands::check.
  [[gnu::noinline]] static Legality within_bound(const Rows& column, const std::byte* result,
                                                 bool rounds_to_nearest) {
    const double tolerance = std::ldexp(static_cast<double>(column.count), -kDigits) *
                             (rounds_to_nearest ? 1.0001 : 2.1);
    Legality legality;
    ExactExpansion<Real> expansion;
    for (std::size_t i = 0; i < parts; ++i) {
      Real size = 0;
      std::size_t non_zero = 0;
      for (std::size_t rank = 0; rank < column.count; ++rank) {
        const Real operand = part(column.row<std::byte>(rank), i);
        size += magnitude_of(operand);
        if (operand != 0) ++non_zero;
      }
      legality.can_move |= non_zero > 2;
      if (!is_finite(2 * size)) {  // an operand is not finite, or some order may overflow
        legality.is_judged = false;
        continue;
      }
      const Real exact = exact_sum(column, i, expansion);
      const Real error = magnitude_of(part(result, i) - exact);
      legality.is_legal &= error <= tolerance * size;
      legality.ulps = std::max(legality.ulps, in_ulps(error, exact));
    }
    return legality;
  }

  static Legality check(const void*, const Rows& column, const std::byte* result,
                        bool rounds_to_nearest) {
    const WideFloatEnvironment environment;
    return within_bound(column, result, rounds_to_nearest);
  }
};

}  // namespace redscope
