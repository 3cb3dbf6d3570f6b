#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reducers/exact/exact_sum.hpp"

// Doubles that stand exactly for other numbers. Values are told apart by their bits, since a
// comparison could raise a flag or take a subnormal number for zero.

namespace redscope {

/// A cast, but for subnormal numbers, which that could flush to zero, and NaNs, which could signal.
inline double as_double(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t exponent = bits >> 23 & 0xff;
  if ((exponent != 0 && exponent != 0xff) || (bits & 0x7fffff) == 0) return value;
  ExactSum sum;
  sum += value;
  return sum.rounded();
}

/// Takes doubles off a sum of doubles until nothing is left. Added up, they give it again.
template <class Take>
void take_apart(ExactSum& sum, Take take) {
  using Limits = std::numeric_limits<double>;
  const auto magnitude_of = [](double value) { return std::bit_cast<std::uint64_t>(value) << 1; };
  double part = sum.rounded();
  do {
    if (magnitude_of(part) >= magnitude_of(Limits::infinity())) {
      // Unless a term is infinite, the sum has only overflowed, and may yet come back.
      ExactSum rest = sum;
      rest += -part;
      if (magnitude_of(rest.rounded()) > magnitude_of(Limits::infinity())) return take(part);
      part = std::copysign(Limits::max(), part);
    }
    take(part);
    sum += -part;
    part = sum.rounded();
  } while (magnitude_of(part) != 0);
}

}  // namespace redscope
