#pragma once

#include <span>
#include <vector>

#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

/// Goes before a rank's operands when all ranks gather them. The bit fields keep it to 16 bytes.
struct alignas(8) RecordHeader {
  SiteId site = 0;
  std::uint64_t clock : 56 = 0;
  ReducerChoice choice : 7 = ReducerChoice::chosen;
  bool rounds_to_nearest : 1 = true;
};

/// A record from each rank: a RecordHeader, then its operands.
/// If `room` is not 0, the length of the rank's PackedSums follows, and then `room` words. These
/// hold the sums if they fit.
struct RankRecords {
  std::byte* data;
  std::size_t stride;
  std::size_t ranks;
  std::size_t sums_offset;

  static std::size_t end_of_operands(const Call& call) {
    return sizeof(RecordHeader) + (call.bytes() + 7) / 8 * 8;  // aligns what follows
  }
  static std::size_t stride_for(const Call& call, std::size_t room) {
    return end_of_operands(call) + (room > 0 ? 8 * (1 + room) : 0);
  }

  /// Sizes `buffer`, and fills in this rank's header and operands.
  RankRecords(const Reduction& reduction, std::vector<std::byte>& buffer, std::size_t room);

  [[nodiscard]] const RecordHeader& header(std::size_t rank) const {
    return *reinterpret_cast<const RecordHeader*>(data + rank * stride);
  }
  [[nodiscard]] std::byte* operands(std::size_t rank = 0) const {
    return data + rank * stride + sizeof(RecordHeader);
  }
  [[nodiscard]] std::uint64_t& packed_length(std::size_t rank) const {
    return *reinterpret_cast<std::uint64_t*>(data + rank * stride + sums_offset);
  }
  [[nodiscard]] std::span<std::uint64_t> packed_sums(std::size_t rank) const {
    return {&packed_length(rank) + 1, packed_length(rank)};
  }
};

}  // namespace redscope::pmpi
