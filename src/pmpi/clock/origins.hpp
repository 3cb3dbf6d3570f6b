#pragma once

#include <chrono>
#include <cstdint>

// Where the controlled clocks start at each date. Another date changes a seed that comes from a
// clock, but no difference of two readings, even one that is taken in floating point.
namespace redscope::pmpi {

using Microseconds = std::chrono::microseconds;

enum class ClockKind {
  calendar,   ///< time since 1970
  monotonic,  ///< time since the machine started
  timer,      ///< MPI_Wtime and omp_get_wtime
};

/// Every calendar reading is past this, and no other is.
inline constexpr std::chrono::seconds kEarliestDate{1 << 30};

std::chrono::seconds whole_origin(ClockKind kind, std::uint64_t date);

/// `parts` to a second, which must divide 64: a fraction that is exact in binary and in decimal.
inline Microseconds origin_fraction(std::uint64_t date, std::uint64_t parts = 64) {
  return Microseconds(date % parts * (1'000'000 / parts));
}

}  // namespace redscope::pmpi
