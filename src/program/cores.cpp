#include "src/program/cores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "src/program/output.hpp"
#include "support/launcher_cores.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

unsigned cores_allowed() {
  const unsigned bound = bound_cores();
  return bound > 0 ? bound : std::thread::hardware_concurrency();
}

unsigned share_of_node(const Job& job) {
  return std::thread::hardware_concurrency() / static_cast<unsigned>(job.ranks_on_node());
}

/// Unless it is told otherwise, Open MPI gives each rank of a small job a single core.
bool is_bound_by_default() {
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  return is_set("OMPI_MCA_orte_bound_at_launch") && !is_set("OMPI_MCA_hwloc_base_binding_policy") &&
         !is_set("OMPI_MCA_hwloc_base_cpu_list") && !is_set("OMPI_MCA_rmaps_base_mapping_policy") &&
         !is_set("OMPI_MCA_orte_rankfile");
}

}  // namespace

unsigned share_of_cores(const Job& job) {
  if (share_of_node(job) > cores_allowed() && is_bound_by_default()) take_cores_of_launcher();
  return std::max(1U, std::min(cores_allowed(), share_of_node(job)));
}

void warn_of_crowding(const Job& job, unsigned threads) {
  if (threads <= share_of_cores(job) || !job.is_first()) return;
  const unsigned cores = cores_allowed();
  if (threads <= cores) return;
  tell(fmt::format("{} threads share {}{}", threads, counted(cores, "core"),
                   cores < share_of_node(job) ? ", to which this process is bound" : ""));
}

}  // namespace redscope
