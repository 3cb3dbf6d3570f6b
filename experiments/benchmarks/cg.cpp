// Times Nekbone's problem with plain and with exact dot products: mpirun -np 2 redscope-bench-cg.

#include <fmt/core.h>

#include "experiments/benchmarks/rank_timing.hpp"
#include "experiments/cg/system.hpp"
#include "src/program/program.hpp"

namespace redscope::cg {
namespace {

constexpr std::size_t kIterations = 100;  // as in Nekbone, and redscope-cg's default

void time_solves(const Job& job, const Triple& on_each_rank) {
  const Group world = job.world();
  const auto [x, y, z] = on_each_rank;
  System system(job, world, {ProblemKind::nekbone, {x * world.size(), y, z}});
  Iterate iterate;
  std::vector<std::function<void()>> contenders;
  for (const GlobalSum& sum :
       {global_sum(rank_sum(world, Reducer::named("native"), 0)), GlobalSum{}}) {
    contenders.emplace_back([&, sum] {
      system.set_global_sum(sum);
      system.start(iterate);
      conjugate_gradients(system, iterate, [](const Iterate& v) { return v.number < kIterations; });
    });
  }
  const std::vector<double> times = time_in_turns(contenders, 1, 9);
  const auto updates = static_cast<double>(kIterations * system.problem().mesh.field_size());
  if (!job.is_first()) return;
  fmt::print("{} ranks of {} elements: {:.2f} ns a point and iteration; --reproducible {:.2f}x\n",
             job.size(), volume(on_each_rank), 1e9 * times[0] / updates, times[1] / times[0]);
}

}  // namespace
}  // namespace redscope::cg

int main(int argc, char** argv) {
  return redscope::run_program(argc, argv, [](const redscope::Job& job) {
    redscope::cg::time_solves(job, {8, 4, 4});
    redscope::cg::time_solves(job, {8, 8, 8});
    return redscope::Status::fine;
  });
}
