#pragma once

#include <span>

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/shadow.hpp"

namespace redscope::compiled {

/// The start of the array in which a loop collects its terms.
struct Buffer {
  Shadow* total;
  ExponentBins* bins;  ///< null until the first flush

  /// Returns the total, which is empty.
  Shadow& open();

  /// Each takes the terms that are in the array. The total is complete only after `close`.
  void flush(std::size_t count);
  void close(std::size_t count);

 private:
  [[nodiscard]] std::span<const double> terms(std::size_t count) const;
};

static_assert(sizeof(Buffer) <= kBufferHeader * sizeof(double));

}  // namespace redscope::compiled
