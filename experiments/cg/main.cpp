#include "experiments/cg/cluster.hpp"
#include "experiments/cg/sweep.hpp"
#include "src/program/output.hpp"

namespace redscope::cg {
namespace {

Status run(const Job& job) {
  CommandLine options("redscope-cg", "A spectral-element solver in the style of Nekbone.");
  SolveOptions solve;
  SweepOptions sweep;
  ClusterOptions cluster;
  Output output;
  solve.declare(options);
  sweep.declare(options);
  cluster.declare(options);
  output.declare(options);
  options.excludes("--simulate", {"--reducer", "--seeds", "--seed", "--reproducible"});
  options.needs("--simulate", {"--ranks", "--algorithms", "--timeout"});
  options.examples(
      "  mpirun -np 4 redscope-cg --reproducible\n"
      "  mpirun -np 6 redscope-cg --reducer native,exact,rora --seeds 20 --tolerance 1e-12 --plot "
      "cg.svg\n"
      "  redscope-cg --simulate fat-tree --problem nekbone");
  if (!parse_or_answer(options, job)) return Status::fine;
  check_output(job, output, sweep.reducers);

  const bool is_simulated = options.was_given("--simulate");
  if (is_simulated && !options.was_given("--elements")) solve.elements = "12x8x6";  // 8 a rank
  const AnyResult result = is_simulated ? AnyResult(simulate_cluster(job, solve, cluster))
                                        : AnyResult(run_sweep(job, solve, sweep));
  return job.is_first() ? output.deliver(result) : Status::fine;
}

}  // namespace
}  // namespace redscope::cg

[[gnu::visibility("default")]] int main(int argc, char** argv) {  // SimGrid looks it up by name
  return redscope::run_program(argc, argv, redscope::cg::run);
}
