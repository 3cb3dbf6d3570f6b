#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/names.hpp"

namespace redscope {

enum class RoundingMode { nearest, up, down, zero };

constexpr std::array<std::string_view, 4> words_of(RoundingMode) {
  return {"nearest", "up", "down", "zero"};
}

/// What bears on a run's results, beside its sums.
struct RunConditions {
  RoundingMode rounding = RoundingMode::nearest;  ///< the one that was asked for
  /// At MPI_Init, at some reduction or at the end, a rank's mode was not the one that we left.
  bool has_own_rounding = false;
  std::uint64_t threads = 1;  ///< the most that any rank's OpenMP or BLAS runtime would use
  /// A floating-point minimum or maximum had an operand that was NaN or -0.
  bool has_order_dependent_extreme = false;
  bool has_nan_in_extreme = false;  ///< it was NaN, which can change more than the sign of a zero
  bool was_replay_broken = false;   ///< the program did not follow the recorded arrivals
};

}  // namespace redscope
