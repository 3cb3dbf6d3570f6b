#pragma once

#include <cstdint>

#include "experiments/datasets/datasets.hpp"

namespace redscope::approx {

/// Chosen: they share one layout of the centres. A chunk holds whole batches.
inline constexpr std::size_t kPointsInBatch = 128;

/// Online k-means that forgets: each point pulls its nearest centre a fixed share of the way.
/// Half of the points, at random, are only scored, so ordinary runs differ by their seed.
struct Stream {
  const Points& points;
  Points start;
  std::uint64_t seed;
};

struct StreamResult {
  double quality = 0;  ///< the mean square distance of a point from its centre, when it came
  std::size_t reexecuted = 0;
};

StreamResult run_in_order(const Stream& stream);

struct Speculation {
  std::uint64_t chunks = 24;
  std::uint64_t window = 0;  ///< the inputs from which a state is rebuilt
  std::uint64_t threads = 0;
  double budget = 0.01;  ///< the relative loss of quality that a guess may cause
};

/// Speculation on state (Deiana et al. 2018). Chunks run side by side, each from a state rebuilt
/// from the inputs just before it. A chunk is kept if that guess fits its first inputs nearly as
/// well as the state that the chunk before it ended with, and else runs again from that state.
///
/// Each point gets the random draw that it has in `run_in_order`, so any difference in quality is
/// due to the guesses. The result does not depend on the number of threads.
StreamResult run_speculatively(const Stream& stream, const Speculation& settings);

}  // namespace redscope::approx
