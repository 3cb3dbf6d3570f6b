#pragma once

#include <cstddef>
#include <vector>

#include "reducers/mpi/call.hpp"
#include "reducers/mpi/combiner.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {

/// Moves a call's operands to where they are combined, and the results to where they belong.
/// It keeps its buffers from call to call.
class OperandExchange {
 public:
  /// The most bytes that one rank sends to another at a time, unless one element is larger.
  explicit OperandExchange(std::size_t block_bytes) : block_bytes_(block_bytes) {}

  /// Each rank that needs results gets all operands, in a logarithmic number of steps. For short
  /// calls only, since it takes ranks times count in memory.
  void combine_whole(const Group& group, const Call& call, Combiner& combiner);

  /// Each rank gets all operands of its own slice of the elements, and sends out their results.
  /// That is the traffic of a ring allreduce, about twice the count, whatever the trees.
  void combine_in_slices(const Group& group, const Call& call, Combiner& combiner);

 private:
  void scan_block(const Group& group, const Call& call, Combiner& combiner, const Rows& rows,
                  std::size_t first);

  std::size_t block_bytes_;
  std::vector<std::byte> operands_;
  std::vector<std::byte> staging_;
  std::vector<std::byte> prefixes_;
};

/// Combines and delivers what this rank receives, given the operands of the whole call.
void combine_received(const Call& call, const ReceivedPart& received, Combiner& combiner,
                      std::byte* rows, std::size_t stride);

}  // namespace redscope
