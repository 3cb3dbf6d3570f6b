#include "reducers/mpi/operand_exchange.hpp"

#include <algorithm>

namespace redscope {
namespace {

std::byte* grown_to(std::vector<std::byte>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) buffer.resize(bytes);
  return buffer.data();
}

}  // namespace

void combine_received(const Call& call, const ReceivedPart& received, Combiner& combiner,
                      std::byte* rows, std::size_t stride) {
  if (received.count == 0) return;
  std::byte* const mine = rows + received.first * call.element_bytes();
  combiner.combine({mine, stride, received.contributors, received.count}, received.first,
                   call.output);
}

void OperandExchange::combine_whole(const Group& group, const Call& call, Combiner& combiner) {
  const std::size_t bytes = call.bytes();
  std::byte* const rows = grown_to(operands_, group.size() * bytes);
  if (call.collective == Collective::reduce) {
    group.gather(call.input, rows, bytes, call.root);
  } else {
    group.allgather(call.input, rows, bytes);
  }
  combine_received(call, ReceivedPart(call, group.rank(), group.size()), combiner, rows, bytes);
}

[[gnu::noinline]] void OperandExchange::combine_in_slices(const Group& group, const Call& call,
                                                          Combiner& combiner) {
  const std::size_t ranks = group.size();
  const std::size_t size = call.element_bytes();
  const ReceivedPart received(call, group.rank(), ranks);
  const std::size_t longest_block = std::max<std::size_t>(block_bytes_ / size, 1);
  for (std::size_t at = 0, length = 0; at < call.count; at += length) {
    const std::size_t left = call.count - at;
    const std::size_t block = std::min((left + ranks - 1) / ranks, longest_block);
    const std::size_t bytes = block * size;
    length = std::min(left, ranks * block);
    const bool is_padded = length < ranks * block;
    std::byte* const staging = grown_to(staging_, ranks * bytes);

    const std::byte* sent = call.input + at * size;
    if (is_padded) sent = std::copy_n(sent, length * size, staging) - length * size;
    const std::size_t own = std::min(group.rank() * block, length);
    const Rows rows{grown_to(operands_, ranks * bytes), bytes, ranks,
                    std::min(block, length - own)};
    group.alltoall(sent, rows.data, bytes);

    const bool is_direct = !is_padded && received.count == call.count;
    std::byte* const results = is_direct ? call.output + at * size : staging;
    if (call.is_scan()) {
      scan_block(group, call, combiner, rows, at + own);
      group.alltoall(prefixes_.data(), results, bytes);
    } else {
      std::byte* const mine = results + group.rank() * bytes;
      combiner.combine(rows, at + own, mine);
      if (call.collective == Collective::reduce) {
        group.gather(mine, results, bytes, call.root);
      } else {
        group.allgather(mine, results, bytes);
      }
    }
    if (!is_direct) received.deliver(call, results, at, length);
  }
}

/// Leaves in row r of `prefixes_` what rank r receives of this block.
void OperandExchange::scan_block(const Group& group, const Call& call, Combiner& combiner,
                                 const Rows& rows, std::size_t first) {
  std::byte* const prefixes = grown_to(prefixes_, rows.count * rows.stride);
  for (std::size_t rank = 0; rank < group.size() && rows.width > 0; ++rank) {
    const Rows copy{staging_.data(), rows.stride,
                    ReceivedPart(call, rank, group.size()).contributors, rows.width};
    if (copy.count == 0) continue;
    std::copy_n(rows.data, copy.count * copy.stride, copy.data);
    combiner.combine(copy, first, prefixes + rank * rows.stride);
  }
}

}  // namespace redscope
