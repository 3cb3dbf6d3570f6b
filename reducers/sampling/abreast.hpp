#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace redscope {

/// How many trials of a short array run side by side. A join on the stack waits about 20 cycles
/// for the one before it, and this many trials fill that time.
inline constexpr std::size_t kAbreast = 8;

/// The longest array that counts as short: an offset into its TrialPair fits 16 bits.
inline constexpr std::size_t kMostAbreastLeaves = 32'000;

template <class T>
using Abreast = std::array<T, kAbreast>;

/// {of(0), of(1), ...}
template <class Function>
auto for_each_abreast(Function of) {
  return [&]<std::size_t... k>(std::index_sequence<k...>) { return std::array{of(k)...}; }
  (std::make_index_sequence<kAbreast>());
}

/// One value for each of two trials, in the lanes of a vector.
using TwoLanes [[gnu::vector_size(16)]] = double;

template <class Join>
[[gnu::always_inline]] inline TwoLanes join_lanes(Join join, TwoLanes left, TwoLanes right) {
  return TwoLanes{join(left[0], right[0]), join(left[1], right[1])};
}

/// Room for one entry per leaf, and for a vector to overhang. The size is fixed, so that one
/// register addresses all trials' arrays. It is no multiple of a page, so that they fall into
/// different cache sets.
inline constexpr std::size_t kAbreastRoom = kMostAbreastLeaves + 96;

/// The operands of two trials, interleaved. Wider rows would push the shuffle out of the cache.
struct alignas(64) TrialPair {
  std::array<double, 2 * kAbreastRoom> values;

  [[nodiscard]] TwoLanes row(std::size_t i) const {
    return TwoLanes{values[2 * i], values[2 * i + 1]};
  }
  void set_row(std::size_t i, TwoLanes row) { std::memcpy(&values[2 * i], &row, sizeof row); }
};

using TrialPairs = std::array<TrialPair, kAbreast / 2>;

/// Eight offsets into a TrialPair: as many as a byte of StepLanes has steps.
using EightOffsets [[gnu::vector_size(16)]] = std::uint16_t;

inline EightOffsets load_offsets(const std::array<std::uint16_t, 8>& offsets) {
  EightOffsets loaded;
  std::memcpy(&loaded, offsets.data(), sizeof loaded);
  return loaded;
}

}  // namespace redscope
