#include "src/pmpi/reductions/rank_records.hpp"

#include <algorithm>

namespace redscope::pmpi {

RankRecords::RankRecords(const Reduction& reduction, std::vector<std::byte>& buffer,
                         std::size_t room)
    : stride(stride_for(reduction.call, room)),
      ranks(reduction.group().size()),
      sums_offset(end_of_operands(reduction.call)) {
  if (buffer.size() < ranks * stride) buffer.resize(ranks * stride);
  data = buffer.data();
  const std::size_t rank = reduction.group().rank();
  new (data + rank * stride) RecordHeader{reduction.site->id, reduction.clock & kDigestMask,
                                          reduction.choice, reduction.rounds_to_nearest};
  std::copy_n(reduction.call.input, reduction.call.bytes(), operands(rank));
  if (room == 0) return;
  const PackedSums& sums = reduction.rebuilt.sums;
  packed_length(rank) = sums.size();
  if (sums.size() <= room) std::ranges::copy(sums, packed_sums(rank).begin());
}

}  // namespace redscope::pmpi
