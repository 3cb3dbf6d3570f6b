#pragma once

#include <cstddef>
#include <optional>

#include "analysis/observation/observations.hpp"

namespace redscope {

/// Sums of these types are not covered, but some libraries get them wrong, so observe checks them.
enum class WideType { long_double, quadruple };

constexpr std::size_t element_bytes(WideType type) {
  return type == WideType::quadruple ? 16 : sizeof(long double);
}

/// `operands` has a row of `count` elements for each rank. Returns the first of the `results` that
/// no order gives, without its site and call. Works in any floating-point environment.
std::optional<WrongResult> first_wrong_sum(WideType type, const std::byte* operands,
                                           std::size_t ranks, const std::byte* results,
                                           std::size_t count, bool rounds_to_nearest);

}  // namespace redscope
