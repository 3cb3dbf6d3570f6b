#include <algorithm>

#include "experiments/approx/kmeans/lloyd.hpp"
#include "reducers/blocks.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope::approx {
namespace {

constexpr std::size_t kPointsInTask = 256;  // chosen: what the knob `drop` skips at a time
/// A stage ends when no more than this share changes cluster. It is looser than kConvergedShare,
/// since a stage only gives the next one its start.
constexpr double kStageEndsAt = 0.01;

/// Decides which points an iteration assigns (Meng, Chakradhar and Raghunathan 2009).
class PointChooser {
 public:
  PointChooser(const Knobs& knobs, std::size_t points, std::uint64_t seed)
      : perforation_(knobs, "points"),
        is_selective_(knobs.value("points.selective") != 0),
        rotates_(knobs.value("points.rotate") != 0),
        prune_(static_cast<std::size_t>(knobs.value("prune"))),
        drop_(knobs.value("drop")),
        random_({seed, Purpose::sampling}) {
    const double left_out = knobs.value("sample");
    for (std::uint32_t point = 0; point < points; ++point) {
      if (left_out == 0 || random_.uniform() >= left_out) sample_.push_back(point);
    }
  }

  /// A stage takes every 4^stage-th point of the sample.
  std::span<const std::uint32_t> choose(Clustering& clustering, std::size_t iteration,
                                        std::size_t stage) {
    const std::size_t stride = std::size_t{1} << 2 * stage;
    const std::size_t count = (sample_.size() + stride - 1) / stride;
    is_dropped_.resize(count / kPointsInTask + 1);
    std::generate(is_dropped_.begin(), is_dropped_.end(),
                  [&] { return random_.uniform() < drop_; });

    // Classic perforation leaves a skipped point out of the means; selective, in its last cluster.
    std::size_t last_kept = SIZE_MAX;
    const auto assign = [&](std::size_t i) {
      if (is_wanted(clustering, sample_[i * stride], i)) chosen_.push_back(sample_[i * stride]);
      last_kept = i;
    };
    const auto withdraw_if_skipped = [&](std::size_t i) {
      if (i != last_kept) clustering.withdraw(sample_[i * stride]);
    };
    chosen_.clear();
    // Without rotation the same points are skipped each time, so they are withdrawn only once.
    const bool is_skipping = perforation_.skips_in(iteration);
    if (!is_selective_ && is_skipping && iteration > 0 &&
        (rotates_ || !perforation_.skips_in(iteration - 1) || stage != last_stage_)) {
      perforation_.selectively(count, iteration, assign, withdraw_if_skipped);
    } else {
      perforation_.for_each(count, iteration, assign);
    }
    last_stage_ = stage;
    return chosen_;
  }

 private:
  [[nodiscard]] bool is_wanted(const Clustering& clustering, std::uint32_t point,
                               std::size_t i) const {
    return !is_dropped_[i / kPointsInTask] &&
           (prune_ == 0 || clustering.times_unmoved(point) < prune_);
  }

  Perforation perforation_;
  bool is_selective_;
  bool rotates_;
  std::size_t prune_;
  double drop_;
  RandomStream random_;
  std::vector<std::uint32_t> sample_;
  std::vector<std::uint32_t> chosen_;
  std::vector<bool> is_dropped_;
  std::size_t last_stage_ = 0;
};

}  // namespace

void best_effort_lloyd(Clustering& clustering, const Knobs& knobs, std::uint64_t seed) {
  const auto count_of = [&](const char* knob) {
    return static_cast<std::size_t>(knobs.value(knob));
  };
  const double converged = std::max(knobs.value("stop"), kConvergedShare);
  const std::size_t parts = std::max<std::size_t>(count_of("relax"), 1);
  const std::size_t between_syncs = std::max<std::size_t>(count_of("sync"), 1);
  std::size_t stage = count_of("stages");
  PointChooser chooser(knobs, clustering.points(), seed);
  for (std::size_t iteration = 0; iteration < kMostIterations; ++iteration) {
    const auto chosen = chooser.choose(clustering, iteration, stage);
    const Blocks blocks{chosen.size(), parts};
    for (std::size_t part = 0; part < parts; ++part) {
      if (part > 0)
        clustering.recentre_locally();  // the next iteration's centres, before this one ends
      clustering.assign(chosen.subspan(blocks.start(part), blocks.size(part)));
    }
    if (iteration % between_syncs != 0 && iteration + 1 < kMostIterations) {
      clustering.recentre_locally();
    } else if (clustering.recentre() <=
               (stage > 0 ? std::max(converged, kStageEndsAt) : converged)) {
      if (stage-- == 0) return;
    }
  }
}

}  // namespace redscope::approx
