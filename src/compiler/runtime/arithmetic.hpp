#pragma once

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/wide_residuals.hpp"

namespace redscope::compiled {

/// The total that stands for `exact`, with the value that `how` chooses. Its residual may take
/// over the slot of `replaced`.
Total total_of(ExactSum& exact, double plain, std::size_t how, double replaced = kNoResidual);

/// The rounded total, of the type that `how` names.
inline Total rounded(double value, double residual, std::size_t how) {
  return redscope_compile_add(value, residual, -0.0, kNoResidual, value, how | kRounds);
}

/// The float or the double of that size. A conversion could raise a flag, so these use the bits.
double widened(std::uint64_t bits, std::size_t bytes);
std::uint64_t stored_bits(double value, std::size_t bytes);

}  // namespace redscope::compiled
