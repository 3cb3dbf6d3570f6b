#include "src/pmpi/clock/callers.hpp"

#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <string_view>

#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/host/reentry_guard.hpp"

namespace redscope::pmpi {
namespace {

/// How the files' names start. These libraries read the clock as often as they happen to poll.
constexpr std::string_view kRealClockLibraries[]{
    // MPI, its plug-ins and its launchers' clients
    "libmpi.", "libmpi_", "libmpi-", "libmpich", "libmpifort", "libompi", "libopen-pal",
    "libopen-rte", "libprrte", "mca_", "libmca_", "pmix_mca_", "libpmi", "libslurm", "libevent.",
    "libevent_", "libevent-", "libhwloc",
    // networks
    "libucc", "libucm", "libucp", "libucs", "libuct", "libfabric", "libpsm", "libibverbs",
    "librdmacm", "libmlx", "libefa.", "libcxi.", "libhcoll", "libsharp_",
    // GPUs
    "libcuda", "libnvidia", "libnccl", "libamdhip", "libhsa", "librccl", "libze_",
    // OpenMP
    "libgomp", "libomp.", "libomp-", "libomp5", "libomptarget", "libiomp", "libnvomp",
    // allocators, and ourselves
    "libjemalloc", "libtcmalloc", "libmimalloc", "libtbbmalloc", "libredscope_"};

Caller caller_in(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (file.starts_with("libgfortran")) return Caller::fortran_runtime;
  const auto names_file = [&](std::string_view start) { return file.starts_with(start); };
  return std::ranges::any_of(kRealClockLibraries, names_file) ? Caller::system : Caller::program;
}

/// Code that is in no module, as a JIT's, is the program's.
Caller search_modules(std::uintptr_t address) {
  struct Search {
    std::uintptr_t address;
    Caller found = Caller::program;
  } search{address};
  const auto visit = [](dl_phdr_info* module, std::size_t, void* state) {
    Search& sought = *static_cast<Search*>(state);
    const std::uintptr_t offset = sought.address - module->dlpi_addr;
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
      sought.found = caller_in(module->dlpi_name);
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  return search.found;
}

}  // namespace

Caller caller_at(const void* return_address) {
  if (ReentryGuard::is_active() || StartingMpi::is_active()) return Caller::system;
  // An entry is an address, with its Caller in two more bits.
  static constinit std::array<std::atomic<std::uintptr_t>, 251> cache{};
  const auto address = reinterpret_cast<std::uintptr_t>(return_address);
  std::atomic<std::uintptr_t>& slot = cache[address % cache.size()];
  std::uintptr_t entry = slot.load(std::memory_order_relaxed);
  if (entry >> 2 != address) {
    entry = address << 2 | static_cast<std::uintptr_t>(search_modules(address));
    slot.store(entry, std::memory_order_relaxed);
  }
  return static_cast<Caller>(entry & 3);
}

}  // namespace redscope::pmpi
