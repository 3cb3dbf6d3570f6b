#include <algorithm>

#include "experiments/approx/commands.hpp"
#include "experiments/approx/kmeans/points.hpp"
#include "experiments/approx/kmeans/speculation.hpp"
#include "src/program/cores.hpp"
#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {

Command speculate_command(CommandLine options) {
  struct Settings {
    KernelInput input;
    Speculation speculation;
    double drift = 0.3;
    std::uint64_t runs = 5;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  given->input.declare(options);
  options.real("--drift D", given->drift, {.below = 1e6, .includes_lower = true},
               "Of the generated clusters, over the stream (default: 0.3)");
  options.count("--chunks C", given->speculation.chunks, {2, 10'000}, "(default: 24)");
  options.count("--window W", given->speculation.window, {1, 1'000'000'000},
                "Inputs that rebuild a state (default: 100 for each cluster)");
  options.count("--threads K", given->speculation.threads, {1, 1024}, "(default: all cores)");
  options.real("--budget E", given->speculation.budget, {.below = 1},
               "The relative loss of quality allowed (default: 0.01)");
  options.count("--repeats N", given->runs, {1, 1000}, "Seeds, each run both ways (default: 5)");
  given->output.declare(options);

  return [given](const Job& job) {
    if (!job.is_first()) return Status::fine;
    auto& [input, speculation, drift, runs, output] = *given;
    output.check({input.file});
    if (speculation.threads == 0) speculation.threads = share_of_cores(job);
    if (speculation.window == 0) speculation.window = 100 * input.clusters;
    warn_of_crowding(job, static_cast<unsigned>(speculation.threads));
    const Points points = load_points(input, 4'000'000, drift);
    if (points.size() < speculation.chunks) throw UserError("there are more --chunks than points");
    speculation.chunks =
        std::min<std::uint64_t>(speculation.chunks, (points.size() - 1) / kPointsInBatch + 1);

    SpeculationResult result;
    result.run = job.record(input.seed);
    result.points = points.size();
    result.settings = speculation;
    for (std::uint64_t k = 0; k < runs; ++k) {
      const Stream stream{
          points,
          first_centres(points, std::min<std::size_t>(points.size(), speculation.window), input),
          input.seed + k};
      const Stopwatch watch;
      const StreamResult ordinary = run_in_order(stream);
      const double ordinary_seconds = watch.seconds();
      const StreamResult speculative = run_speculatively(stream, speculation);
      result.trials.push_back({ordinary_seconds / (watch.seconds() - ordinary_seconds),
                               speculative.reexecuted, speculative.quality, ordinary.quality});
    }
    return output.deliver(result);
  };
}

}  // namespace redscope::approx
