#include "reducers/sampling/short_shuffler.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/short_shuffler.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {

constexpr std::size_t kTrials = ShortShuffler::kTrials;
using Results = ShortShuffler::Results;
using Positions = std::array<std::array<std::uint32_t, RandomLanes::kMostDraws>, kTrials>;

/// Draws the rows [first, end) of `size`, filling each gap from the end of what is undrawn.
template <bool keeps_orders, class Join>
HWY_NOINLINE Results draw_rows(ShortShuffler& shuffler, const Positions& positions,
                               std::size_t first, std::size_t end, std::size_t size,
                               TrialPair* drawn, const Results& before, Join join) {
  Results running = before;
  const auto take = [&](std::size_t k, std::size_t position, std::size_t row) HWY_ATTR {
    auto& undrawn = shuffler.undrawn[k];
    const double value = undrawn[position];
    std::memmove(&undrawn[position], &undrawn[size - 1 - row], sizeof value);
    return value;
  };
  const auto draw_row = [&](std::size_t row, auto position_of) HWY_ATTR {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kTrials; k += 2) {
      const TwoLanes taken{take(k, position_of(k), row), take(k + 1, position_of(k + 1), row)};
      running[k / 2] = join_lanes(join, running[k / 2], taken);
      if (keeps_orders) drawn[k / 2].set_row(row, taken);
    }
  };
  // Loads are what limits the speed, so one of them fetches a trial's next two positions.
  std::size_t row = first;
  for (; row + 2 <= end; row += 2) {
    std::array<std::uint64_t, kTrials> next;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kTrials; ++k) std::memcpy(&next[k], &positions[k][row - first], 8);
    draw_row(row, [&](std::size_t k) { return next[k] & UINT32_MAX; });
    draw_row(row + 1, [&](std::size_t k) { return next[k] >> 32; });
  }
  if (row < end) draw_row(row, [&](std::size_t k) { return positions[k][row - first]; });
  return running;
}

Results shuffle_short(ShortShuffler& shuffler, std::span<const double> values,
                      std::span<RandomLanes, kTrials> random, Arithmetic arithmetic,
                      TrialPair* drawn) {
  for (auto& undrawn : shuffler.undrawn) std::copy(values.begin(), values.end(), undrawn.begin());
  Results running;
  running.fill(TwoLanes{arithmetic.identity(), arithmetic.identity()});
  alignas(64) Positions positions;
  const std::size_t size = values.size();
  for (std::size_t first = 0; first < size; first += RandomLanes::kMostDraws) {
    const std::size_t end = std::min(first + RandomLanes::kMostDraws, size);
    for (std::size_t k = 0; k < kTrials; ++k)
      random[k].draw(static_cast<std::uint32_t>(size - first), end - first, positions[k]);
    running = with_fixed(arithmetic, [&](auto join) {
      const auto draw =
          drawn == nullptr ? draw_rows<false, decltype(join)> : draw_rows<true, decltype(join)>;
      return draw(shuffler, positions, first, end, size, drawn, running, join);
    });
  }
  return running;
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(shuffle_short);

ShortShuffler::Results ShortShuffler::shuffle(std::span<const double> values,
                                              std::span<RandomLanes, kTrials> random,
                                              Arithmetic arithmetic, TrialPair* drawn) {
  return HWY_DYNAMIC_DISPATCH(shuffle_short)(*this, values, random, arithmetic, drawn);
}

}  // namespace redscope
#endif
