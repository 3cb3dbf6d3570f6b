// Join j takes the values of steps 2j and 2j + 1. By then leaf j has been used, so the result can
// take its row. A step's value is thus in the row that counts the earlier steps of its own kind,
// push or join, and no queue is needed.

#include "reducers/sampling/short_queue.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/short_queue.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {

struct alignas(16) RowsOfByte {
  std::array<std::uint16_t, 8> offsets;  ///< if the byte were the first
  std::array<std::uint16_t, 8> is_join;  ///< all ones or none
  std::array<std::uint16_t, 8> pushed;   ///< how far its pushes move the offset, in each lane
};

constexpr auto kRowsOfByte = [] {
  std::array<RowsOfByte, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    std::array<std::uint16_t, 2> next{};
    for (unsigned step = 0; step < 8; ++step) {
      const unsigned is_join = byte >> step & 1;
      table[byte].offsets[step] = next[is_join];
      table[byte].is_join[step] = is_join != 0 ? UINT16_MAX : 0;
      next[is_join] += 2;
    }
    table[byte].pushed.fill(next[0]);
  }
  return table;
}();

/// Reads a trial's steps as the offsets of their values.
struct StepReader {
  EightOffsets next_leaf{};
  EightOffsets next_result{};

  HWY_INLINE EightOffsets read(std::size_t byte) {
    const RowsOfByte& rows = kRowsOfByte[byte];
    const EightOffsets is_join = load_offsets(rows.is_join);
    const EightOffsets pushed = load_offsets(rows.pushed);
    const EightOffsets offsets =
        load_offsets(rows.offsets) + ((next_result & is_join) | (next_leaf & ~is_join));
    next_leaf += pushed;
    next_result += 16 - pushed;
    return offsets;
  }
};

template <class Join>
HWY_NOINLINE void join_in_turn(const StepLanes& steps, std::size_t trial, TrialPair& pair,
                               Join join) {
  constexpr std::size_t kBlock = 256;
  const std::size_t joins = steps.leaves - 1;
  std::array<StepReader, 2> readers;
  const double* const first = pair.values.data();
  const double* const second = first + 1;
  // For each join, the offset of the left operand and then that of the right one.
  alignas(64) std::array<std::array<std::uint32_t, kBlock>, 2> operands;
  for (std::size_t done = 0; done < joins; done += kBlock) {
    const std::size_t count = std::min(kBlock, joins - done);
    for (std::size_t k = 0; k < 2; ++k) {
      StepReader reader = readers[k];
      for (std::size_t i = 0; i < count; i += 32) {  // a word's steps are the operands of 32 joins
        const unsigned char* const bytes = steps.bytes((done + i) / 32, trial + k);
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < 8; ++byte) {
          const EightOffsets offsets = reader.read(bytes[byte]);
          std::memcpy(&operands[k][i + 4 * byte], &offsets, sizeof offsets);
        }
      }
      readers[k] = reader;
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t a = operands[0][i];
      const std::uint32_t b = operands[1][i];
      pair.set_row(done + i, join_lanes(join, TwoLanes{first[a & 0xffff], second[b & 0xffff]},
                                        TwoLanes{first[a >> 16], second[b >> 16]}));
    }
  }
}

void join_queues(const StepLanes& steps, std::size_t first, TrialPair& pair,
                 Arithmetic arithmetic) {
  with_fixed(arithmetic, [&](auto join) { join_in_turn(steps, first, pair, join); });
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(join_queues);

TwoLanes run_short_queues(const StepLanes& steps, std::size_t first, TrialPair& pair,
                          Arithmetic arithmetic) {
  HWY_DYNAMIC_DISPATCH(join_queues)(steps, first, pair, arithmetic);
  return pair.row(std::max<std::size_t>(steps.leaves, 2) - 2);
}

}  // namespace redscope
#endif
