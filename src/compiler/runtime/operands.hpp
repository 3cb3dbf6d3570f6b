#pragma once

#include <cstddef>
#include <cstdint>

#include "reducers/exact/exact_sum.hpp"

// What the interposer asks of the runtime in a rebuilt program. Any thread may call these. None
// takes a lock or allocates.

namespace redscope::compiled {

/// What a total in memory lacks of its exact sum. Its bytes may travel to another rank.
struct Residual {
  std::uint64_t offset;  ///< of the total, in bytes
  std::uint32_t bytes;   ///< 4 for a float, 8 for a double
  std::uint32_t marks;   ///< the runtime's own
  double amount;
};

/// A line that has run, and whose sum may still depend on the layout.
struct Doubt {
  const char* where;     ///< FILE:LINE; empty if it is about the whole process
  const char* reason;    ///< such as "a scatter-add of complex numbers"
  bool needs_reduction;  ///< it matters only to a job that has reduced a floating-point sum
};

struct Operands {
  /// Whether any residual is kept for these bytes. It may say yes in vain, but never no. It reads
  /// one byte for each 256, and never the bytes themselves, so they may be a device's.
  bool (*may_have_sums)(const void* first, std::size_t bytes);

  /// Adds to `total` the exact sum behind the float or double of `bytes` bytes at `address`.
  /// Returns false, and adds nothing, if there is none.
  bool (*add_sum_behind)(const void* address, std::size_t bytes, ExactSum& total);

  /// For bytes that MPI writes.
  void (*forget)(const void* first, std::size_t bytes);

  /// Calls `visit` for each total that lies within these bytes, with its offset from `first`. A
  /// total whose amount is zero is visited too, since the receiver must know that it is one.
  void (*for_each_residual)(const void* first, std::size_t bytes, void* context,
                            void (*visit)(void* context, const Residual&));

  /// Keeps a residual for the total that is now at `first + residual.offset`.
  void (*keep)(const void* first, const Residual& residual);

  void (*for_each_doubt)(void* context, void (*visit)(void* context, const Doubt&));

  /// Tells the runtime that the interposer takes part, and will report the doubts.
  void (*note_interposer)();

  /// Null, or told of the buffer of a non-blocking receive when it is posted, and when it is over.
  void (*note_open_receive)(const void* first, std::size_t bytes, bool is_open) = nullptr;
};

/// The runtime's `Operands`, for dlsym.
inline constexpr const char* kOperandsSymbol = "redscope_compile_operands";

}  // namespace redscope::compiled
