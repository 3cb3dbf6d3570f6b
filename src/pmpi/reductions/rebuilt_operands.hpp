#pragma once

#include <vector>

#include "reducers/mpi/call.hpp"
#include "src/compiler/runtime/operands.hpp"
#include "src/pmpi/reductions/packed_sums.hpp"

namespace redscope::pmpi {

/// The size of a part of a floating-point call: a real number, or half of a complex one.
inline std::size_t part_bytes(const Call& call) {
  return is_double(call.join->floats->type) ? sizeof(double) : sizeof(float);
}

/// Writes the sum as a float or a double of that many bytes.
void store_rounded(const ExactSum& sum, std::size_t bytes, std::byte* place);

/// One rank's operands of a floating-point sum in a rebuilt job.
struct RebuiltOperands {
  RebuiltOperands() = default;

  /// The call's input must be the program's own buffer. `runtime` may be null.
  RebuiltOperands(const compiled::Operands* runtime, const Call& call);

  /// Keeps the first sums, up to that many words. Returns false if there were more.
  bool fit_in(std::size_t words);

  /// Drops the sums of the parts in which the call's input is no longer `rounded`.
  void drop_changed(const Call& call);

  PackedSums sums;
  std::vector<std::byte> rounded;  ///< the operands, with each sum rounded; empty if there is none
  bool lacks_a_sum = false;        ///< some operand has none, and is not zero
};

}  // namespace redscope::pmpi
