#include "reducers/random/random_lanes.hpp"

#include "reducers/random/philox.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/random/random_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "reducers/random/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {

constexpr std::size_t kLanes = RandomLanes::kLanes;

void seed_one_by_one(StreamName name, RandomLanes::State& words) {
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const RandomStream::State state = philox(name, 1 + lane);
    for (std::size_t word = 0; word < 4; ++word) words[word * kLanes + lane] = state[word];
  }
}

#if HWY_TARGET != HWY_SCALAR
template <class Tag>
HWY_INLINE void philox_round(Tag tag, std::array<std::uint64_t, 2> key, RandomLanes::State& state) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag)) {
    const auto word = [&](std::size_t i) { return &state[i * kLanes + lane]; };
    const auto keyed = [&](std::size_t i, std::uint64_t with) HWY_ATTR {
      return hn::Xor(hn::LoadU(tag, word(i)), hn::Set(tag, with));
    };
    auto first = hn::LoadU(tag, word(0));
    auto second = hn::LoadU(tag, word(2));
    const auto first_high = multiply_wide(first, kPhiloxFactors[0]);
    const auto second_high = multiply_wide(second, kPhiloxFactors[1]);
    hn::StoreU(hn::Xor(second_high, keyed(1, key[0])), tag, word(0));
    hn::StoreU(hn::Xor(first_high, keyed(3, key[1])), tag, word(2));
    hn::StoreU(second, tag, word(1));
    hn::StoreU(first, tag, word(3));
  }
}
#endif

/// Each round waits for the one before, so vectors pay only if they are wide and names take turns.
void seed_lanes(std::span<const StreamName> names, RandomLanes::State* states) {
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<std::uint64_t, kLanes> tag;
  if (hn::Lanes(tag) >= 4 && names.size() > 1) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag)) {
        hn::StoreU(hn::Set(tag, names[i].index), tag, &states[i][lane]);
        hn::StoreU(hn::Add(hn::Iota(tag, 1), hn::Set(tag, lane)), tag, &states[i][kLanes + lane]);
        hn::StoreU(hn::Zero(tag), tag, &states[i][2 * kLanes + lane]);
        hn::StoreU(hn::Zero(tag), tag, &states[i][3 * kLanes + lane]);
      }
    }
    for (int round = 0; round < kPhiloxRounds; ++round) {
      for (std::size_t i = 0; i < names.size(); ++i)
        philox_round(tag, philox_key(names[i], round), states[i]);
    }
    return;
  }
#endif
  for (std::size_t i = 0; i < names.size(); ++i) seed_one_by_one(names[i], states[i]);
}

/// Runs RandomStream::next in as many lanes as a vector has, from `state` on. Calls `take` with the
/// words of each of `rounds`, and leaves the new state in `after`.
template <class Tag, class Take>
HWY_INLINE void generate(Tag tag, const std::uint64_t* state, std::uint64_t* after,
                         std::size_t rounds, Take take) {
  auto a = hn::LoadU(tag, state);
  auto b = hn::LoadU(tag, state + kLanes);
  auto c = hn::LoadU(tag, state + 2 * kLanes);
  auto d = hn::LoadU(tag, state + 3 * kLanes);
#pragma GCC unroll 2
  for (std::size_t round = 0; round < rounds; ++round) take(round, next_in_lanes(a, b, c, d));
  hn::StoreU(a, tag, after);
  hn::StoreU(b, tag, after + kLanes);
  hn::StoreU(c, tag, after + 2 * kLanes);
  hn::StoreU(d, tag, after + 3 * kLanes);
}

void fill_words(std::uint64_t* state, std::uint64_t* words, std::size_t count) {
  const hn::CappedTag<std::uint64_t, kLanes> tag;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag)) {
    generate(tag, state + lane, state + lane, count / kLanes,
             [&](std::size_t round, auto random)
                 HWY_ATTR { hn::StoreU(random, tag, words + round * kLanes + lane); });
  }
}

/// Scales half-word i to [0, range - i). False, with the state as it was, if one of them may have
/// to be rejected.
bool try_draws([[maybe_unused]] std::uint64_t* state, [[maybe_unused]] std::size_t rounds,
               [[maybe_unused]] std::uint32_t range, [[maybe_unused]] std::uint32_t* draws) {
#if HWY_TARGET == HWY_SCALAR
  return false;
#else
  const hn::CappedTag<std::uint64_t, kLanes> wide;
  const hn::Repartition<std::uint32_t, decltype(wide)> half;
  const auto halves = [&](auto v) HWY_ATTR { return hn::BitCast(half, v); };
  const auto upper = [&](auto v) HWY_ATTR { return hn::DupOdd(halves(v)); };
  alignas(64) RandomLanes::State after;
  auto least = hn::Set(half, UINT32_MAX);  // its even lanes hold fractions
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(wide)) {
    auto ranges =
        hn::Sub(hn::Set(half, static_cast<std::uint32_t>(range - 2 * lane)), hn::Iota(half, 0));
    generate(wide, state + lane, &after[lane], rounds,
             [&](std::size_t round, auto random) HWY_ATTR {
               // Past the last draw the ranges count down through zero, which would look like a
               // rejection.
               const auto used = hn::Max(ranges, hn::Set(half, 1));
               const auto even = halves(hn::MulEven(halves(random), used));
               const auto odd = halves(hn::MulEven(upper(random), upper(used)));
               hn::StoreU(hn::OddEven(odd, upper(even)), half, draws + 2 * (round * kLanes + lane));
               least = hn::Min(least, hn::Min(even, odd));
               ranges = hn::Sub(ranges, hn::Set(half, 2 * kLanes));
             });
  }
  if (!hn::AllFalse(half, hn::Lt(hn::DupEven(least), hn::Set(half, range)))) return false;
  for (std::size_t i = 0; i < after.size(); i += hn::Lanes(wide))
    hn::StoreU(hn::LoadU(wide, &after[i]), wide, state + i);
  return true;
#endif
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(seed_lanes);
HWY_EXPORT(fill_words);
HWY_EXPORT(try_draws);

RandomLanes::RandomLanes(const StreamName& name) : name_(name) { start({&name, 1}, &state_); }

void RandomLanes::start(std::span<const StreamName> names, State* states) {
  HWY_DYNAMIC_DISPATCH(seed_lanes)(names, states);
}

void RandomLanes::fill(std::span<std::uint64_t> words) {
  HWY_DYNAMIC_DISPATCH(fill_words)(state_.data(), words.data(), words.size());
}

void RandomLanes::draw(std::uint32_t range, std::size_t count,
                       std::array<std::uint32_t, kMostDraws>& draws) {
  const std::size_t rounds = hwy::DivCeil(count, 2 * kLanes);
  if (HWY_DYNAMIC_DISPATCH(try_draws)(state_.data(), rounds, range, draws.data())) return;

  alignas(64) std::array<std::uint64_t, kMostDraws / 2> words;
  fill({words.data(), rounds * kLanes});
  for (std::size_t i = 0; i < count; ++i, --range) {
    const std::uint64_t scaled = (words[i / 2] >> (i % 2 * 32) & 0xffffffff) * range;
    const auto fraction = static_cast<std::uint32_t>(scaled);
    const bool rejected = fraction < range && fraction < -range % range;
    if (rejected && !spare_) spare_.emplace(name_);
    draws[i] = static_cast<std::uint32_t>(rejected ? spare_->below(range) : scaled >> 32);
  }
}

}  // namespace redscope
#endif
