// Follows step_sequence.cpp, which explains the method. A trial's words lie kAbreast apart.

#include "reducers/sampling/step_lanes.hpp"

#include <bit>

#include "reducers/random/philox.hpp"
#include "reducers/sampling/step_sequence.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/step_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "reducers/random/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void draw_lanes(StepLanes& lanes, const Abreast<StreamName>& streams) {
  StepSequence sequence;
  for (std::size_t k = 0; k < kAbreast; ++k) {
    sequence.draw(lanes.leaves, RandomStream(streams[k]));
    for (std::size_t i = 0; i < lanes.word_count(); ++i)
      lanes.words[i * kAbreast + k] = sequence.words()[i];
  }
}

#else

using WordTag = hn::CappedTag<std::uint64_t, kAbreast>;
using NumberTag = hn::RebindToSigned<WordTag>;
using Words = hn::Vec<WordTag>;
using Numbers = hn::Vec<NumberTag>;

HWY_INLINE Words all_words(std::uint64_t word) { return hn::Set(WordTag(), word); }
HWY_INLINE Numbers all_numbers(std::int64_t number) { return hn::Set(NumberTag(), number); }
HWY_INLINE Numbers as_numbers(Words words) { return hn::BitCast(NumberTag(), words); }

HWY_INLINE Words load_word(const std::uint64_t* words, std::size_t i) {
  return hn::Load(WordTag(), words + i * kAbreast);
}

HWY_INLINE void store_word(Words word, std::uint64_t* words, std::size_t i) {
  hn::Store(word, WordTag(), words + i * kAbreast);
}

/// The index of the word that holds each lane's step.
HWY_INLINE Numbers word_of(Words step) {
  const Words first = hn::ShiftLeft<std::countr_zero(kAbreast)>(hn::ShiftRight<6>(step));
  return hn::Add(as_numbers(first), hn::Iota(NumberTag(), 0));
}

/// Clears what follows the last step in its word.
HWY_INLINE Words trim(Words last_word, std::size_t steps) {
  return hn::And(last_word, all_words((std::uint64_t{1} << steps % 64) - 1));
}

/// `states` has the first words of the lanes' streams, then the second, ...
HWY_INLINE void draw_lane_steps(const std::uint64_t* states, std::size_t steps,
                                std::uint64_t* words) {
  Words a = load_word(states, 0);
  Words b = load_word(states, 1);
  Words c = load_word(states, 2);
  Words d = load_word(states, 3);
  Numbers surplus = all_numbers(-static_cast<std::int64_t>(steps / 2));  // of joins
  for (std::size_t i = 0; i <= steps / 64; ++i) {
    Words word = next_in_lanes(a, b, c, d);
    if (i == steps / 64) word = trim(word, steps);
    store_word(word, words, i);
    surplus = hn::Add(surplus, as_numbers(hn::PopulationCount(word)));
  }

  const Words lacks_joins = hn::BitCast(WordTag(), hn::BroadcastSignBit(surplus));
  const Words least_fraction = all_words(-steps % steps);  // as in RandomStream::below
  for (Numbers left = hn::Abs(surplus);;) {
    const auto is_unfinished = hn::RebindMask(WordTag(), hn::Gt(left, all_numbers(0)));
    if (hn::AllFalse(WordTag(), is_unfinished)) return;
    Words fraction = next_in_lanes(a, b, c, d);
    const Words step = multiply_wide(fraction, steps);
    const Words bit = hn::Shl(all_words(1), hn::And(step, all_words(63)));
    const Words word = hn::GatherIndex(WordTag(), words, word_of(step));
    const auto flips = hn::And(hn::AndNot(hn::Lt(fraction, least_fraction), is_unfinished),
                               hn::TestBit(hn::Xor(word, lacks_joins), bit));
    hn::ScatterIndex(hn::Xor(word, hn::IfThenElseZero(flips, bit)), WordTag(), words,
                     word_of(step));
    left = hn::Add(left, as_numbers(hn::VecFromMask(WordTag(), flips)));
  }
}

/// Walks through a word's steps. A point is written as 64 times its depth, less its step, so that
/// the least is the last visit to the lowest depth. Gives that point, and the one at the end.
HWY_INLINE void walk_word(Words word, Numbers& least, Numbers& end) {
  const hn::Repartition<std::int16_t, WordTag> quarters;  // of the word, which are walked at once
  auto steps = hn::BitCast(quarters, word);
  auto here = hn::Zero(quarters);
  auto low = here;
#pragma GCC unroll 16
  for (int step = 0; step < 16; ++step, steps = hn::ShiftRight<1>(steps)) {
    low = hn::Min(low, here);
    const auto fall = hn::ShiftLeft<7>(hn::And(steps, hn::Set(quarters, 1)));
    here = hn::Add(here, hn::Sub(hn::Set(quarters, 63), fall));
  }
  for (const int length : {16, 32}) {  // appends the next stretch of this length
    const auto next = [&](auto of) HWY_ATTR {
      return hn::BitCast(quarters, hn::ShiftRightSame(hn::BitCast(WordTag(), of), length));
    };
    low = hn::Min(low, hn::Add(here, next(low)));
    here = hn::Add(here, next(here));
  }
  least = hn::ShiftRight<48>(hn::ShiftLeft<48>(hn::BitCast(NumberTag(), low)));
  end = hn::ShiftRight<48>(hn::ShiftLeft<48>(hn::BitCast(NumberTag(), here)));
}

/// The step of each lane's last lowest point.
HWY_INLINE Words find_starts(const std::uint64_t* words, std::size_t steps) {
  Numbers depth = all_numbers(0);  // times 64, as is `lowest`
  Numbers lowest = depth;
  Numbers start = depth;
  for (std::size_t i = 0; i <= steps / 64; ++i) {
    Numbers least;
    Numbers end;
    walk_word(load_word(words, i), least, end);
    const Numbers step = hn::And(hn::Neg(least), all_numbers(63));
    const Numbers low = hn::Add(depth, hn::Add(least, step));
    start =
        hn::IfThenElse(hn::Gt(low, lowest), start, hn::Add(step, as_numbers(all_words(64 * i))));
    lowest = hn::Min(lowest, low);
    depth = hn::Add(depth, hn::Add(end, all_numbers(64)));
  }
  return hn::BitCast(WordTag(), start);
}

/// Appends a copy of the steps.
HWY_INLINE void repeat(std::uint64_t* words, std::size_t steps) {
  const std::size_t last = steps / 64;
  const int used = static_cast<int>(steps % 64);  // odd, and so never 0
  Words carried = load_word(words, last);
  for (std::size_t i = 0; i <= last; ++i) {
    const Words word = load_word(words, i);
    store_word(hn::Or(carried, hn::ShiftLeftSame(word, used)), words, last + i);
    carried = hn::ShiftRightSame(word, 64 - used);
  }
  store_word(carried, words, 2 * last + 1);
}

/// Copies `steps` steps, from each lane's `start` on.
HWY_INLINE void copy_steps(const std::uint64_t* from, Words start, std::size_t steps,
                           std::uint64_t* to) {
  const Words skipped = hn::And(start, all_words(63));
  Words word = hn::GatherIndex(WordTag(), from, word_of(start));
  for (std::size_t i = 0; i <= steps / 64; ++i) {
    const Words next = hn::GatherIndex(WordTag(), from + (i + 1) * kAbreast, word_of(start));
    const Words moved = hn::Or(hn::Shr(word, skipped),
                               hn::Shl(hn::ShiftLeft<1>(next), hn::Sub(all_words(63), skipped)));
    store_word(i == steps / 64 ? trim(moved, steps) : moved, to, i);
    word = next;
  }
}

void draw_lanes(StepLanes& lanes, const Abreast<StreamName>& streams) {
  alignas(64) std::array<std::uint64_t, 4 * kAbreast> states;
  for (std::size_t k = 0; k < kAbreast; ++k) {
    const RandomStream::State state = philox(streams[k], 0);
    for (std::size_t i = 0; i < state.size(); ++i) states[i * kAbreast + k] = state[i];
  }
  const std::size_t steps = 2 * lanes.leaves - 1;
  for (std::size_t k = 0; k < kAbreast; k += hn::Lanes(WordTag())) {
    std::uint64_t* const unrotated = &lanes.unrotated[k];
    draw_lane_steps(&states[k], steps, unrotated);
    const Words start = find_starts(unrotated, steps);
    repeat(unrotated, steps);
    copy_steps(unrotated, start, steps, &lanes.words[k]);
  }
}

#endif

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(draw_lanes);

void StepLanes::draw(std::size_t leaf_count, const Abreast<StreamName>& streams) {
  leaves = leaf_count;
  HWY_DYNAMIC_DISPATCH(draw_lanes)(*this, streams);
}

}  // namespace redscope
#endif
