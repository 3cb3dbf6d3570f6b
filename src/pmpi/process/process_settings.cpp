#include "src/pmpi/process/process_settings.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>

namespace redscope::pmpi {
namespace {

/// Programs that start or watch others. Their timeouts need the real clock. A name may go on after
/// a dot, as in mpiexec.hydra.
constexpr std::string_view kLaunchers[]{"mpirun",
                                        "mpiexec",
                                        "orterun",
                                        "orted",
                                        "oshrun",
                                        "prterun",
                                        "prte",
                                        "prted",
                                        "prun",
                                        "hydra_pmi_proxy",
                                        "hydra_bstrap_proxy",
                                        "pmi_proxy",
                                        "mpirun_rsh",
                                        "mpispawn",
                                        "srun",
                                        "salloc",
                                        "sbatch",
                                        "slurmstepd",
                                        "aprun",
                                        "jsrun",
                                        "palsd",
                                        "flux",
                                        "ssh",
                                        "sshd",
                                        "rsh",
                                        "timeout",
                                        "gdb",
                                        "strace",
                                        "perf",
                                        "redscope",
                                        "start-rank"};

bool is_launcher(const char* path) {
  std::string_view name = path == nullptr ? "" : path;
  name.remove_prefix(name.rfind('/') + 1);
  // A script has a name like any other, so only a launcher's own variants may have a dot.
  if (name.starts_with("mpi")) name = name.substr(0, name.find('.'));
  return std::ranges::count(kLaunchers, name) > 0;
}

/// Not by getenv, which bash replaces with its own.
const char* variable_text(const char* name) {
  const char* const text = secure_getenv(name);
  return text == nullptr ? "" : text;
}

std::uint64_t variable_count(const char* name) {
  char* end = nullptr;
  const double count = std::strtod(variable_text(name), &end);  // it may be written as 2e6
  return *end == '\0' && count >= 0 && count < 0x1p64 ? static_cast<std::uint64_t>(count) : 0;
}

std::uint64_t launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (*variable_text(name) != '\0') return variable_count(name);
  }
  return 0;
}

ProcessSettings settings_in_environment() {
  ProcessSettings settings;
  if (std::string_view(variable_text("REDSCOPE_MODE")) == "off") return settings;
  if (is_launcher(std::bit_cast<const char*>(getauxval(AT_EXECFN)))) return settings;
  for (const RoundingMode mode : {RoundingMode::up, RoundingMode::down, RoundingMode::zero}) {
    if (name(mode) == variable_text("REDSCOPE_ROUNDING")) settings.rounding = mode;
  }
  settings.is_rounding_late = variable_count("REDSCOPE_ROUNDING_AFTER") > 0;
  settings.has_one_thread = variable_count("REDSCOPE_ONE_THREAD") == 1;
  settings.clock_tick = variable_count("REDSCOPE_CLOCK_TICK");
  settings.clock_date = variable_count("REDSCOPE_CLOCK_DATE");
  if (const char* const folder = variable_text("REDSCOPE_PROCESS_RECORDS"); *folder != '\0')
    settings.records = folder;
  settings.rank = launched_rank();
  return settings;
}

}  // namespace

const ProcessSettings& read_process_settings() {
  static constexpr ProcessSettings kNone;
  static constinit ProcessSettings settings;
  static constinit std::atomic_flag is_taken;
  // The C library has not started yet, or another call is at work.
  if (environ == nullptr || is_taken.test_and_set()) return kNone;
  const int error = errno;
  settings = settings_in_environment();
  errno = error;
  known_process_settings = &settings;
  return settings;
}

}  // namespace redscope::pmpi
