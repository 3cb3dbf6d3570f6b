#include "reducers/sampling/step_sequence.hpp"

#include <algorithm>
#include <array>
#include <deque>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/step_sequence.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {

/// Sets exactly `joins` of the first `steps` bits, with every choice equally likely. It draws
/// random bits, and then flips randomly chosen ones until the count is right.
HWY_INLINE void draw_steps(RandomStream random, std::size_t steps, std::size_t joins,
                           std::uint64_t* words) {
  std::size_t set = 0;
  for (std::size_t i = 0; i <= steps / 64; ++i) {
    words[i] = random.next();
    if (i == steps / 64) words[i] &= (std::uint64_t{1} << (steps % 64)) - 1;
    set += hwy::PopCount(words[i]);
  }
  const std::uint64_t surplus_bit = set > joins ? 1 : 0;
  for (std::size_t surplus = set > joins ? set - joins : joins - set; surplus > 0;) {
    const std::uint64_t step = random.below(steps);
    const std::uint64_t is_surplus = (words[step / 64] >> (step % 64) & 1) == surplus_bit ? 1 : 0;
    words[step / 64] ^= is_surplus << (step % 64);
    surplus -= is_surplus;
  }
}

/// The lowest point of a walk that rises at a push and falls at a join, and its last visit there.
struct LowestPoint {
  int depth;
  unsigned step;
};

constexpr std::array<LowestPoint, 256> kLowestPointOfByte = [] {
  std::array<LowestPoint, 256> lows{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    int depth = 0;
    for (unsigned step = 0; step < 8; ++step) {
      if (depth <= lows[byte].depth) lows[byte] = {depth, step};
      depth += (byte >> step & 1) != 0 ? -1 : 1;
    }
  }
  return lows;
}();

/// By the cycle lemma exactly one rotation of the steps gives every join two operands: the one that
/// starts at the walk's last lowest point. Returns that start, and a bound on the walk's span.
std::array<std::size_t, 2> find_start(const std::uint64_t* words, std::size_t steps) {
  std::int64_t depth = 0;
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= steps / 64; ++i) {
    const auto joins = static_cast<std::int64_t>(hwy::PopCount(words[i]));
    if (depth - joins <= lowest) {
      std::int64_t here = depth;
      for (unsigned shift = 0; shift < 64; shift += 8) {
        const std::uint64_t byte = words[i] >> shift & 0xff;
        const LowestPoint low = kLowestPointOfByte[byte];
        start = here + low.depth <= lowest ? 64 * i + shift + low.step : start;
        lowest = std::min(lowest, here + low.depth);
        here += 8 - 2 * static_cast<std::int64_t>(hwy::PopCount(byte));
      }
    }
    depth += 64 - 2 * joins;
    highest = std::max(highest, depth);
  }
  return {start, static_cast<std::size_t>(highest + 64 - lowest)};
}

/// Sets in `to`, from bit `at` on, those of the bits [first, last) that are set in `from`.
void copy_bits(const std::uint64_t* HWY_RESTRICT from, std::size_t first, std::size_t last,
               std::uint64_t* HWY_RESTRICT to, std::size_t at) {
  const auto word_at = [from](std::size_t word, std::size_t shift) {
    return from[word] >> shift | from[word + 1] << 1 << (63 - shift);
  };
  const auto copy_part = [&](std::size_t count) {
    to[at / 64] |= (word_at(first / 64, first % 64) & ((std::uint64_t{1} << count) - 1)) << at % 64;
    first += count;
    at += count;
  };
  copy_part(std::min(-at % 64, last - first));
  const std::size_t whole = (last - first) / 64;
  for (std::size_t i = 0; i < whole; ++i) to[at / 64 + i] = word_at(first / 64 + i, first % 64);
  first += 64 * whole;
  at += 64 * whole;
  copy_part(last - first);
}

std::size_t draw_sequence(const RandomStream& random, std::size_t leaves, std::uint64_t* scratch,
                          std::uint64_t* words) {
  const std::size_t steps = 2 * leaves - 1;
  draw_steps(random, steps, leaves - 1, scratch);
  const auto [start, span] = find_start(scratch, steps);
  copy_bits(scratch, start, steps, words, 0);
  copy_bits(scratch, 0, start, words, steps - start);
  return span;
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(draw_sequence);

void StepSequence::draw(std::size_t leaves, RandomStream random) {
  leaves_ = leaves;
  words_.assign((2 * leaves - 1) / 64 + 2, 0);
  unrotated_.resize(words_.size());
  most_waiting_ =
      HWY_DYNAMIC_DISPATCH(draw_sequence)(random, leaves, unrotated_.data(), words_.data());
}

Shape StepSequence::on_stack() const { return {leaves_, {words_.begin(), words_.end() - 1}}; }

Tree StepSequence::on_queue(const std::vector<std::uint32_t>& order) const {
  const Shape steps = on_stack();
  LinkedTree links(leaves_);
  std::deque<LinkedTree::Node> queue;
  auto next = order.begin();
  for (std::size_t step = 0; step < steps.steps(); ++step) {
    if (steps.joins_at(step)) {
      queue.push_back(links.join(queue[0], queue[1]));
      queue.erase(queue.begin(), queue.begin() + 2);
    } else {
      queue.push_back(*next++);
    }
  }
  return links.tree(queue.front());
}

std::size_t StepSequence::height_on_queue() const {
  // The last step is the root, and each level has two nodes for every join in the one above.
  std::size_t height = 0;
  for (std::size_t end = 2 * leaves_ - 1, width = 1; end > width; ++height) {
    std::size_t joins = 0;
    for (; width > 0; --width) {
      --end;
      joins += words_[end / 64] >> (end % 64) & 1;
    }
    width = 2 * joins;
  }
  return height;
}

}  // namespace redscope
#endif
