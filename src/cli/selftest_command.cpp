#include <algorithm>

#include "analysis/selftest/selftest.hpp"
#include "plots/kinds/selftest_report.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"

namespace redscope {

Command selftest_command(CommandLine options) {
  struct Settings {
    std::uint64_t seed = 1;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  options.count("--seed S", given->seed, {}, "Picks the operands (default: 1)");
  given->output.declare(options);
  options.examples("  mpirun -np 4 redscope selftest");

  return [given](const Job& job) {
    check_output(job, given->output);
    const Group world = job.world();
    SelftestResult result;
    result.checks = check_known_answers(world, given->seed);
    if (job.size() > 1) {
      std::ranges::move(check_floating_point(world, given->seed),
                        std::back_inserter(result.checks));
    }
    if (!job.is_first()) return Status::fine;
    result.run = job.record(given->seed);
    return given->output.deliver(std::move(result));
  };
}

}  // namespace redscope
