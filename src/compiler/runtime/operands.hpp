#pragma once

#include <cstddef>

#include "reducers/exact/exact_sum.hpp"

// What the interposer asks of the runtime in a rebuilt program. Any thread may call these.

namespace redscope::compiled {

struct Operands {
  /// Whether any exact sum is kept for these bytes. It may say yes in vain, but never no.
  bool (*may_have_sums)(const void* first, std::size_t bytes);

  /// Adds to `total` the exact sum behind the float or double of `bytes` bytes at `address`.
  /// Returns false, and adds nothing, if there is none.
  bool (*add_sum_behind)(const void* address, std::size_t bytes, ExactSum& total);

  /// For bytes that MPI writes.
  void (*forget)(const void* first, std::size_t bytes);

  /// Tells the runtime that the interposer takes part, so that it need not warn at exit.
  void (*note_interposer)();
};

/// The runtime's `Operands`, for dlsym.
inline constexpr const char* kOperandsSymbol = "redscope_compile_operands";

}  // namespace redscope::compiled
