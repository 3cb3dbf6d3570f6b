#pragma once

#include "reducers/random/random_stream.hpp"

namespace redscope {

inline constexpr int kPhiloxRounds = 10;
inline constexpr std::array<std::uint64_t, 2> kPhiloxFactors{0xD2E7470EE14C6C93,
                                                             0xCA5A826395121157};

constexpr std::array<std::uint64_t, 2> philox_key(const StreamName& name, int round) {
  const auto bumps = static_cast<std::uint64_t>(round);
  return {name.seed + bumps * 0x9E3779B97F4A7C15,
          static_cast<std::uint64_t>(name.purpose) + bumps * 0xBB67AE8584CAA73B};
}

/// Philox4x64-10 (Salmon et al. 2011). Random123 has it too, but conda-forge lacks that package.
/// Inlined, the lanes of one name share their keys and their first products.
[[gnu::always_inline]] inline RandomStream::State philox(StreamName name, std::uint64_t lane) {
  __extension__ using Product = unsigned __int128;
  const auto high = [](Product product) { return static_cast<std::uint64_t>(product >> 64); };
  RandomStream::State state{name.index, lane, 0, 0};
#pragma GCC unroll 10
  for (int round = 0; round < kPhiloxRounds; ++round) {
    const auto key = philox_key(name, round);
    const Product first = Product{kPhiloxFactors[0]} * state[0];
    const Product second = Product{kPhiloxFactors[1]} * state[2];
    state = {high(second) ^ state[1] ^ key[0], static_cast<std::uint64_t>(second),
             high(first) ^ state[3] ^ key[1], static_cast<std::uint64_t>(first)};
  }
  return state;
}

}  // namespace redscope
