#include "src/program/cores.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <thread>

#include "src/program/output.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

unsigned cores_allowed() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::thread::hardware_concurrency();
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

}  // namespace

unsigned share_of_cores(const Job& job) {
  const unsigned share =
      std::thread::hardware_concurrency() / static_cast<unsigned>(job.ranks_on_node());
  return std::max(1U, std::min(cores_allowed(), share));
}

void warn_of_crowding(const Job& job, unsigned threads) {
  const unsigned cores = cores_allowed();
  if (threads <= cores || !job.is_first()) return;
  tell(fmt::format("{} threads share {}{}", threads, counted(cores, "core"),
                   cores < std::thread::hardware_concurrency()
                       ? "; under mpirun, --bind-to none allows more"
                       : ""));
}

}  // namespace redscope
