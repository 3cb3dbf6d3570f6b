#include "reducers/sampling/shuffler.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>

namespace redscope {
namespace {

constexpr std::size_t kCacheLine = 8;      // doubles in a cache line
constexpr std::size_t kMostBuckets = 256;  // so that one random byte picks a bucket
constexpr std::size_t kBatch = RandomLanes::kMostDraws;
/// How many values are dealt before the buckets are checked for overflow. The buffer has this much
/// slack.
constexpr std::size_t kDealtBetweenChecks = 16 * kBatch;

using Cursors = std::array<double*, kMostBuckets>;

/// Appends each value to one of `buckets`, a power of two.
void deal(std::span<const double> values, std::size_t buckets, Cursors& ends, RandomLanes& random) {
  alignas(64) std::array<std::uint64_t, kBatch / 8> words;
  const auto* labels = reinterpret_cast<const unsigned char*>(words.data());
  const auto place = [&](double value, unsigned char label) {
    double* end = ends[label];
    *end = value;
    __builtin_prefetch(end + 3);  // any sooner, and the buckets' ends crowd the first-level cache
    ends[label] = end + 1;
  };
  for (; !values.empty(); values = values.subspan(std::min(kBatch, values.size()))) {
    random.fill(words);
    for (std::uint64_t& word : words) word &= 0x0101010101010101 * (buckets - 1);
    const std::size_t count = std::min(kBatch, values.size());
    std::size_t i = 0;
    for (; i + kCacheLine <= count; i += kCacheLine) {
      __builtin_prefetch(values.data() + i + 32 * kCacheLine);
      for (std::size_t j = i; j < i + kCacheLine; ++j) place(values[j], labels[j]);
    }
    for (; i < count; ++i) place(values[i], labels[i]);
  }
}

/// Moves the values at `positions` from the bucket to `drawn`, filling each gap from the bucket's
/// end. It also prefetches as many values from `upcoming`, the next bucket.
template <class Join>
double draw(std::span<double> bucket, std::span<const std::uint32_t> positions, double* drawn,
            const double* upcoming, double running_result, Join join) {
  double* last = &bucket.back();
  const auto take = [&](std::size_t i) {
    double& place = bucket[positions[i]];
    const double value = place;
    place = *(last - i);
    drawn[i] = value;
    running_result = join(running_result, value);
  };
  std::size_t i = 0;
  for (; i + kCacheLine <= positions.size(); i += kCacheLine) {
    __builtin_prefetch(upcoming + i, 0, 2);
    for (std::size_t j = i; j < i + kCacheLine; ++j) take(j);
  }
  for (; i < positions.size(); ++i) take(i);
  return running_result;
}

}  // namespace

struct Shuffler::Pass {
  RandomLanes random;
  Arithmetic arithmetic;
  const Consumer& consume;
  double running_result;

  void drain(std::span<double> bucket, const double* upcoming) {
    alignas(64) std::array<std::uint32_t, kBatch> positions;
    alignas(64) std::array<double, kBatch + kPadding> drawn;
    while (!bucket.empty()) {
      const std::size_t count = std::min(kBatch, bucket.size());
      random.draw(static_cast<std::uint32_t>(bucket.size()), count, positions);
      running_result = with_fixed(arithmetic, [&](auto join) {
        return draw(bucket, {positions.data(), count}, drawn.data(), upcoming, running_result,
                    join);
      });
      std::fill_n(&drawn[count], kPadding, 0.0);
      if (consume) consume({drawn.data(), count});
      bucket = bucket.first(bucket.size() - count);
      upcoming += count;
    }
  }
};

double* Shuffler::Buffer::reserve(std::size_t count) {
  if (count > count_) {
    constexpr std::size_t kHugePage = std::size_t{1} << 21;
    const std::size_t unit = count * sizeof(double) >= kHugePage ? kHugePage : 64;
    const std::size_t bytes = (count * sizeof(double) / unit + 1) * unit;
    memory_ = {static_cast<double*>(std::aligned_alloc(unit, bytes)), std::free};
    count_ = memory_ ? bytes / sizeof(double) : 0;
    if (!memory_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (unit == kHugePage) madvise(memory_.get(), bytes, MADV_HUGEPAGE);
#endif
  }
  return memory_.get();
}

void Shuffler::deal_and_draw(std::span<const double> values, std::size_t depth, Pass& pass) {
  const std::size_t buckets =
      std::clamp<std::size_t>(std::bit_floor(values.size() / sizes_.bucket), 2, kMostBuckets);
  const double mean = static_cast<double>(values.size()) / static_cast<double>(buckets);
  const auto capacity =
      static_cast<std::size_t>(mean + sizes_.spare_deviations * std::sqrt(mean)) + 1;
  // An odd number of lines apart, so that the buckets' ends fall into different cache sets.
  const std::size_t stride = ((capacity / kCacheLine + 1) | 1) * kCacheLine;
  if (buffers_.size() == depth) buffers_.emplace_back();
  double* const buffer = buffers_[depth].reserve((buckets + 1) * stride + kDealtBetweenChecks);

  Cursors ends{};
  const auto contents = [&](std::size_t bucket) {
    return std::span(buffer + bucket * stride, ends[bucket]);
  };
  // A deal that overfills a bucket is thrown away. That biases nothing: whatever the buckets'
  // sizes, every order is as likely as any other.
  for (std::size_t dealt = 0; dealt < values.size();) {
    if (dealt == 0) {
      for (std::size_t bucket = 0; bucket < buckets; ++bucket)
        ends[bucket] = buffer + bucket * stride;
    }
    const std::size_t count = std::min(kDealtBetweenChecks, values.size() - dealt);
    deal(values.subspan(dealt, count), buckets, ends, pass.random);
    dealt += count;
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      if (contents(bucket).size() > capacity) dealt = 0;
    }
  }

  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    if (contents(bucket).size() > sizes_.most_undealt) {
      deal_and_draw(contents(bucket), depth + 1, pass);
    } else {
      pass.drain(contents(bucket), buffer + (bucket + 1) * stride);
    }
  }
}

double Shuffler::shuffle(std::span<const double> values, const StreamName& stream,
                         Arithmetic arithmetic, const Consumer& consume) {
  Pass pass{RandomLanes(stream), arithmetic, consume, arithmetic.identity()};
  if (values.size() > sizes_.most_undealt) {
    deal_and_draw(values, 0, pass);
  } else {
    if (buffers_.empty()) buffers_.emplace_back();
    double* const copy = buffers_[0].reserve(values.size());
    std::copy(values.begin(), values.end(), copy);
    pass.drain({copy, values.size()}, copy);
  }
  return pass.running_result;
}

}  // namespace redscope
