#include "reducers/sampling/link_machine.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/link_machine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// How far the offset of the newest leaf has moved since the start of a byte of steps.
struct alignas(32) PushesOfByte {
  std::array<std::uint16_t, 8> at_joins;
  std::array<std::uint16_t, 8> at_end;  ///< the same in each lane
};

constexpr auto kPushesOfByte = [] {
  std::array<PushesOfByte, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    std::size_t joins = 0;
    std::uint16_t offset = 0;
    for (unsigned step = 0; step < 8; ++step) {
      if ((byte >> step & 1) != 0) {
        table[byte].at_joins[joins++] = offset;
      } else {
        offset += 2;
      }
    }
    table[byte].at_end.fill(offset);
  }
  return table;
}();

HWY_INLINE void list_last_leaves(const StepLanes& steps, std::size_t trial,
                                 std::uint16_t* last_leaves) {
  EightOffsets newest = EightOffsets{} - 2;
  for (std::size_t word = 0, count = steps.word_count(); word < count; ++word) {
    const unsigned char* const bytes = steps.bytes(word, trial);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t byte = bytes[i];
      const EightOffsets found = newest + load_offsets(kPushesOfByte[byte].at_joins);
      std::memcpy(last_leaves, &found, sizeof found);
      last_leaves += hwy::PopCount(byte);
      newest += load_offsets(kPushesOfByte[byte].at_end);
    }
  }
}

/// Links each leaf to the one before it.
HWY_INLINE void link_leaves(LinkMachine& machine, std::size_t leaves) {
  const hn::CappedTag<std::uint16_t, 32> tag;
  for (auto& links : machine.links) {
    auto offsets = hn::Iota(tag, UINT16_MAX - 1);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 2 * leaves; i += hn::Lanes(tag)) {
      hn::StoreU(hn::AndNot(hn::Set(tag, 1), offsets), tag, &links[i]);
      offsets = hn::Add(offsets, hn::Set(tag, static_cast<std::uint16_t>(hn::Lanes(tag))));
    }
  }
}

template <class Join>
HWY_NOINLINE void run_joins(LinkMachine& machine, std::size_t joins, Join join) {
  const auto join_at = [&](std::size_t k, std::size_t right) HWY_ATTR {
    auto& values = machine.pairs[k / 2].values;
    auto& links = machine.links[k / 2];
    const std::size_t left = links[right + k % 2];
    links[right + k % 2] = links[left + k % 2];
    values[right + k % 2] = join(values[left + k % 2], values[right + k % 2]);
  };
  // Loads are what limits the speed, so one of them fetches a trial's next four offsets.
  std::size_t i = 0;
  for (; i + 4 <= joins; i += 4) {
    Abreast<std::uint64_t> next;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kAbreast; ++k) std::memcpy(&next[k], &machine.last_leaves[k][i], 8);
#pragma GCC unroll 32
    for (std::size_t j = 0; j < 4 * kAbreast; ++j) {
      join_at(j % kAbreast, next[j % kAbreast] & 0xffff);
      next[j % kAbreast] >>= 16;
    }
  }
  for (; i < joins; ++i) {
    for (std::size_t k = 0; k < kAbreast; ++k) join_at(k, machine.last_leaves[k][i]);
  }
}

void load_pairs(LinkMachine& machine, std::span<const double> operands) {
  TrialPair& first = machine.pairs[0];
  for (std::size_t i = 0; i < operands.size(); ++i)
    first.values[2 * i] = first.values[2 * i + 1] = operands[i];
  for (std::size_t k = 1; k < machine.pairs.size(); ++k)
    std::memcpy(&machine.pairs[k], &first, 2 * operands.size_bytes());
}

void run_linked(LinkMachine& machine, const StepLanes& steps, Arithmetic arithmetic) {
  const std::size_t leaves = steps.leaves;
  for (std::size_t k = 0; k < kAbreast; ++k)
    list_last_leaves(steps, k, machine.last_leaves[k].data());
  link_leaves(machine, leaves);
  with_fixed(arithmetic, [&](auto join) { run_joins(machine, leaves - 1, join); });
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(load_pairs);
HWY_EXPORT(run_linked);

void LinkMachine::load(std::span<const double> operands) {
  HWY_DYNAMIC_DISPATCH(load_pairs)(*this, operands);
}

Abreast<double> LinkMachine::run(const StepLanes& steps, Arithmetic arithmetic) {
  HWY_DYNAMIC_DISPATCH(run_linked)(*this, steps, arithmetic);
  const std::size_t last = steps.leaves - 1;
  return for_each_abreast([&](std::size_t k) { return pairs[k / 2].values[2 * last + k % 2]; });
}

}  // namespace redscope
#endif
