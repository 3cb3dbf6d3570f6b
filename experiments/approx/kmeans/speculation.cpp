#include "experiments/approx/kmeans/speculation.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <numeric>

#include "experiments/approx/kmeans/centres.hpp"
#include "reducers/blocks.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope::approx {
namespace {

constexpr std::size_t kPointsInBatch = 128;  // chosen: they share one layout of the centres
constexpr float kLearningRate = 1.0F / 16;   // so a centre remembers about its last 16 moves
constexpr std::size_t kOrdinaryRuns = 4;     // of the first chunk: a chosen few, as each costs time

/// Of two centres closer than `least`, the later moves to `point`. Without this, centres that
/// share a cluster would stay so for ever, and no state could be rebuilt from recent inputs.
void relocate_duplicate(Points& centres, double least, const float* point) {
  for (std::size_t a = 1; a < centres.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (square_distance(centres[a], centres[b], centres.dimension) >= least) continue;
      std::copy_n(point, centres.dimension, &centres.values[a * centres.dimension]);
      return;
    }
  }
}

/// Runs the points from `first` to `end` through the centres. Returns their square distances' sum.
double feed(const Stream& stream, Points& centres, std::size_t first, std::size_t end,
            std::uint64_t variant = 0) {
  RandomStream random({stream.seed, Purpose::sampling, first}, variant);
  std::array<std::uint32_t, kPointsInBatch> batch;
  std::array<std::uint32_t, kPointsInBatch> nearest;
  double total = 0;
  for (std::size_t at = first; at < end; at += batch.size()) {
    const std::size_t count = std::min(batch.size(), end - at);
    std::iota(batch.begin(), batch.end(), static_cast<std::uint32_t>(at));
    CentreSearch(centres).find_nearest(stream.points, std::span(batch).first(count),
                                       nearest.data());
    const double before = total;
    std::pair<double, const float*> farthest{-1, nullptr};
    for (std::size_t i = 0; i < count; ++i) {
      const float* const point = stream.points[at + i];
      float* const centre = &centres.values[nearest[i] * centres.dimension];
      const double square = square_distance(point, centre, centres.dimension);
      total += square;
      farthest = std::max(farthest, {square, point});
      const float pull = random.below(2) == 0 ? kLearningRate : 0;
      for (std::size_t j = 0; j < centres.dimension; ++j)
        centre[j] += pull * (point[j] - centre[j]);
    }
    const double mean = (total - before) / static_cast<double>(count);
    if (random.below(2) == 0) relocate_duplicate(centres, mean / 2, farthest.second);
  }
  return total;
}

/// The sum of the square distances from each centre to the nearest in the other state, so that the
/// order of the centres does not matter.
double distance(const Points& a, const Points& b) {
  double total = 0;
  for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (std::size_t i = 0; i < from->size(); ++i) {
      double least = HUGE_VAL;
      for (std::size_t j = 0; j < to->size(); ++j)
        least = std::min(least, square_distance((*from)[i], (*to)[j], a.dimension));
      total += least;
    }
  }
  return total;
}

struct Chunk {
  std::size_t first = 0;
  std::size_t end = 0;
  std::uint64_t variant = 0;
  Points start;
  Points ending = {};
  double total = 0;

  void run(const Stream& stream) { total = feed(stream, ending = start, first, end, variant); }
};

}  // namespace

StreamResult run_in_order(const Stream& stream) {
  Points centres = stream.start;
  return {feed(stream, centres, 0, stream.points.size()) /
          static_cast<double>(stream.points.size())};
}

StreamResult run_speculatively(const Stream& stream, const Speculation& settings) {
  const Blocks blocks{stream.points.size(), settings.chunks};
  // Every state is rebuilt from the centres that have settled by the end of the first chunk.
  std::vector<Chunk> chunks{{0, blocks.size(0), 0, stream.start}};
  chunks[0].run(stream);
  for (std::size_t c = 1; c < settings.chunks; ++c) {
    chunks.push_back({blocks.start(c), blocks.start(c + 1), 0, chunks[0].ending});
  }
  // Other ordinary runs of the first chunk give the spread.
  for (std::uint64_t k = 1; k < kOrdinaryRuns; ++k)
    chunks.push_back({0, blocks.size(0), k, stream.start});

  std::atomic<std::size_t> taken = 1;
  const auto work = [&] {
    for (std::size_t c = 0; (c = taken++) < chunks.size();) {
      Chunk& chunk = chunks[c];
      feed(stream, chunk.start, chunk.first - std::min<std::size_t>(settings.window, chunk.first),
           chunk.first, 1);
      chunk.run(stream);
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < settings.threads)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();

  double spread = 0;
  for (std::size_t k = settings.chunks; k < chunks.size(); ++k) {
    spread = std::max(spread, distance(chunks[k].ending, chunks[0].ending));
    for (std::size_t other = settings.chunks; other < k; ++other)
      spread = std::max(spread, distance(chunks[k].ending, chunks[other].ending));
  }
  StreamResult result{chunks[0].total};
  for (std::size_t c = 1; c < settings.chunks; ++c) {
    if (distance(chunks[c - 1].ending, chunks[c].start) > spread) {
      chunks[c].start = chunks[c - 1].ending;
      chunks[c].run(stream);
      ++result.reexecuted;
    }
    result.quality += chunks[c].total;
  }
  result.quality /= static_cast<double>(stream.points.size());
  return result;
}

}  // namespace redscope::approx
