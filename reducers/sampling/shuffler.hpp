#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <span>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/random/random_lanes.hpp"

namespace redscope {

/// These decide which order a seed gives, so only tests use other values than the defaults. The
/// defaults keep what is shuffled in place to 512 KiB, and usual buckets near 64 KiB, for the
/// cache.
struct ShuffleSizes {
  std::size_t most_undealt = 1 << 16;  ///< more values than this are dealt into buckets first
  std::size_t bucket = 1 << 13;        ///< the size to aim for, with at most 256 buckets
  double spare_deviations = 6;         ///< a bucket's spare room, in standard deviations
};

/// An exactly uniform shuffle that stays in the cache (Rao 1961, Sandelius 1962): deal each value
/// to a random bucket, then empty one bucket after another by drawing without replacement.
class Shuffler {
 public:
  /// Takes the next few values of the order, which are followed by kPadding readable ones.
  using Consumer = std::function<void(std::span<const double>)>;
  static constexpr std::size_t kPadding = 8;

  explicit Shuffler(ShuffleSizes sizes = {}) : sizes_(sizes) {}

  /// Hands `values` to `consume` in a random order, and returns their left-to-right result in that
  /// order (ROLA's). Each addition waits for the one before, so the drawing hides its latency.
  double shuffle(std::span<const double> values, const StreamName& stream, Arithmetic arithmetic,
                 const Consumer& consume);

 private:
  struct Pass;

  /// Uninitialised doubles, on huge pages where there are many.
  class Buffer {
   public:
    double* reserve(std::size_t count);

   private:
    std::unique_ptr<double, void (*)(void*)> memory_{nullptr, nullptr};
    std::size_t count_ = 0;
  };

  void deal_and_draw(std::span<const double> values, std::size_t depth, Pass& pass);

  ShuffleSizes sizes_;
  std::deque<Buffer> buffers_;  // one for each depth of dealing
};

}  // namespace redscope
