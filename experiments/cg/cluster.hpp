#pragma once

#include <string>
#include <vector>

#include "experiments/cg/options.hpp"
#include "experiments/cg/results.hpp"
#include "src/program/program.hpp"

namespace redscope::cg {

/// A simulated cluster, and the allreduce algorithms of SimGrid's to try on it.
struct ClusterOptions {
  std::string platform;                      ///< "fat-tree", "torus" or a file
  std::uint64_t ranks = 72;                  ///< as in the published study
  std::vector<std::string> algorithms = {};  ///< all if it is empty
  std::uint64_t timeout = 600;               ///< seconds for each; a chosen limit

  void declare(CommandLine& options);
};

/// Why no cluster can be simulated here; empty if one can.
std::string obstacle_to_simulation();

/// Solves under each algorithm, in child processes that are spread over the job's ranks.
/// Collective. The result is complete on the first rank.
ClusterResult simulate_cluster(const Job& job, const SolveOptions& solve,
                               const ClusterOptions& cluster);

}  // namespace redscope::cg
