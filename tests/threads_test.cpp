// All the threaded code, without MPI, so that the thread sanitizer can watch it.

#include "experiments/approx/kmeans/points.hpp"
#include "experiments/approx/kmeans/speculation.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "experiments/learning/planted.hpp"
#include "reducers/sampling/trials.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

TEST_CASE("sampling") {
  const std::vector<double> values(3000, 0.1);
  SamplerOptions options;
  options.families.values.fill(true);
  const TrialRange trials{.seed = 1, .end = 200};
  CHECK((run_trials(values, options, trials, 4).values ==
         run_trials(values, options, trials, 1).values));
}

TEST_CASE("every scheme learns") {
  using namespace learning;
  const auto task = softmax_task({planted_images(500), planted_images(500)});
  for (const Scheme scheme : std::span(kSchemes).first(6)) {
    INFO(name(scheme));
    CHECK(train(*task, task->default_schedule, {}, [&](const Epoch& e) {
            return run_on_threads(e, scheme, 3);
          }).quality > 0.7);
  }
}

TEST_CASE("speculation") {
  using namespace approx;
  const KernelInput input{.kernel = "", .file = "", .size = 20'000, .clusters = 4};
  const Points points = load_points(input, 0, 0);
  const Stream stream{points, first_centres(points, 100, input), 1};
  CHECK(run_speculatively(stream, {8, 500, 3}).quality ==
        run_speculatively(stream, {8, 500, 1}).quality);
}

}  // namespace
}  // namespace redscope
