#pragma once

#include "src/compiler/runtime/operands.hpp"

// What the interposer tells the runtime of a program that was built with --trace. Any thread may
// call these.

namespace redscope::compiled {

/// The floats or doubles that a rank gives to a reduction, or gets from it.
struct Reduced {
  const void* first;
  std::size_t count;
  std::size_t bytes;  ///< of one
  std::size_t stride;
  std::size_t element = 0;  ///< which of the reduction's elements the first is
};

struct Tracing {
  /// For the transport. A value's `amount` holds the bits of a word that names its writer.
  Operands operands;

  /// At MPI_Init. All ranks of a job have the same `job`.
  void (*note_rank)(std::uint64_t job, int rank);

  /// Before a reduction. Returns a word that names the call.
  std::uint64_t (*note_operands)(const Reduced& operands, bool is_sum);

  /// Once it is complete, on the ranks that get a result.
  void (*note_results)(std::uint64_t call, const Reduced& results);

  /// Whether this run is one that records.
  bool (*is_on)();
};

/// The runtime's `Tracing`, for dlsym.
inline constexpr const char* kTracingSymbol = "redscope_compile_tracing";

}  // namespace redscope::compiled
