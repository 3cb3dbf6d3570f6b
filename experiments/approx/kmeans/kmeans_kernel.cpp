#include <numeric>

#include "experiments/approx/kmeans/lloyd.hpp"
#include "experiments/approx/kmeans/points.hpp"
#include "reducers/blocks.hpp"
#include "reducers/mpi/collectives.hpp"
#include "support/stopwatch.hpp"

namespace redscope::approx {
namespace {

/// Each rank plays this many workers under random trees, so that one rank has an order to vary too.
constexpr std::size_t kWorkers = 8;

Points share_of(const Points& points, std::size_t part, std::size_t parts) {
  const Blocks blocks{points.size(), parts};
  const float* const values = points.values.data();
  return {points.dimension,
          {values + blocks.start(part) * points.dimension,
           values + blocks.start(part + 1) * points.dimension}};
}

class Kmeans final : public Kernel {
 public:
  Kmeans(const Job& job, const KernelInput& input) : job_(job), seed_(input.seed) {
    job.together([&] {
      const Points all = load_points(input, 100'000, 0);
      start_ = first_centres(all, all.size(), input);
      points_ =
          share_of(all, static_cast<std::size_t>(job.rank()), static_cast<std::size_t>(job.size()));
    });
  }

  KernelRun plain() override { return timed(plain_lloyd); }

  KernelRun approximate(const Knobs& knobs) override {
    return timed([&](Clustering& clustering) { best_effort_lloyd(clustering, knobs, seed_); });
  }

  double quality_under_trees(std::uint64_t seed) override {
    std::vector<Points> shares;
    std::vector<Clustering> workers;
    for (std::size_t w = 0; w < kWorkers; ++w) shares.push_back(share_of(points_, w, kWorkers));
    std::vector<double> total;
    for (const Points& share : shares) {
      workers.emplace_back(share, start_,
                           [&](std::span<double> sums) { std::ranges::copy(total, sums.begin()); });
    }
    std::vector<std::uint32_t> all(shares[0].size());
    std::iota(all.begin(), all.end(), 0U);
    const SumAcrossRanks across = sum_by("rora", seed);
    for (std::uint64_t iteration = 0; iteration < kMostIterations; ++iteration) {
      for (Clustering& worker : workers) worker.assign(std::span(all).first(worker.points()));
      total = random_tree(Family::rora, kWorkers, {seed, iteration})
                  .fold([&](std::uint32_t w) { return workers[w].own_sums(); },
                        [](std::vector<double> left, const std::vector<double>& right) {
                          std::ranges::transform(left, right, left.begin(), std::plus{});
                          return left;
                        });
      across(total);
      double changed = 0;
      for (Clustering& worker : workers) changed = worker.recentre();
      if (changed <= kConvergedShare) break;
    }
    return quality_of(workers[0].centres());
  }

 private:
  [[nodiscard]] SumAcrossRanks sum_by(const char* reducer, std::uint64_t seed) const {
    if (job_.size() == 1) return [](std::span<double>) {};
    return [layer = Collectives(MPI_COMM_WORLD, Reducer::named(reducer), {seed})](
               std::span<double> sums) mutable { layer.allreduce(sums, sums); };
  }

  template <class Algorithm>
  KernelRun timed(Algorithm algorithm) {
    const Stopwatch watch;
    Clustering clustering(points_, start_, sum_by("native", 0));
    algorithm(clustering);
    const double seconds = watch.seconds();
    return {quality_of(clustering.centres()), seconds};
  }

  [[nodiscard]] double quality_of(const Points& centres) const {
    std::vector<std::uint32_t> all(points_.size());
    std::iota(all.begin(), all.end(), 0U);
    std::vector<std::uint32_t> nearest(all.size());
    CentreSearch(centres).find_nearest(points_, all, nearest.data());
    double total = 0;
    for (const std::uint32_t i : all)
      total += square_distance(points_[i], centres[nearest[i]], points_.dimension);
    sum_by("exact", 0)({&total, 1});
    return total;
  }

  const Job& job_;
  std::uint64_t seed_;
  Points points_;
  Points start_;
};

}  // namespace

std::unique_ptr<Kernel> kmeans_kernel(const Job& job, const KernelInput& input) {
  return std::make_unique<Kmeans>(job, input);
}

}  // namespace redscope::approx
