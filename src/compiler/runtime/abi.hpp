#pragma once

#include <cstddef>

// What the plugin's inline code and the runtime must agree on. The routines are in routines.cpp.

namespace redscope::compiled {

/// The filter has a bit for each four bytes of memory, modulo its size. A clear bit proves that no
/// sum is kept there, and inline code tests whole bytes of it.
inline constexpr std::size_t kFilterBytes = std::size_t{1} << 17;
inline constexpr int kFilterByteShift = 5;
/// The first bytes are repeated after the last, so that a wide test needs no wrapping.
inline constexpr std::size_t kFilterPadding = 4;

/// A loop's buffer is an array of doubles. The first few are the runtime's.
inline constexpr std::size_t kBufferHeader = 8;

/// A call's record is an array of pointers on the caller's stack.
inline constexpr std::size_t kRecordClaimed = 0;  ///< not null if the callee was rebuilt too
inline constexpr std::size_t kRecordResult = 1;   ///< not null if it returned an exact sum
inline constexpr std::size_t kRecordWords = 24;
inline constexpr std::size_t kMostFloatArguments = 8;

/// An addition outside a loop stops making new totals after this many between two reductions: it
/// then updates a field, and keeping a sum for each element would take too long.
inline constexpr std::size_t kMostTotalsPerSite = 1024;
/// Its static record is an array of words, of which the first is that count.
inline constexpr std::size_t kSiteWords = 3;

enum class Blas { dot, asum, nrm2 };

}  // namespace redscope::compiled
