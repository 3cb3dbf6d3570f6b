#include "support/memory_limit.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "support/user_error.hpp"

namespace redscope {
namespace {

/// Batch systems and containers set their limit on this process's control group or one above it.
double control_group_limit(double limit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      double bytes = 0;
      if (std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> bytes) {
        limit = std::min(limit, bytes);
      }
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

}  // namespace

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit own{};
    if (getrlimit(resource, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
  }
  return control_group_limit(limit);
}

void require_memory(double bytes, std::string_view what) {
  const double limit = memory_limit();
  if (bytes > limit) {
    throw UserError(fmt::format("{} would take {:.3g} GB of memory, and there are {:.3g} GB", what,
                                bytes / 1e9, limit / 1e9));
  }
}

}  // namespace redscope
