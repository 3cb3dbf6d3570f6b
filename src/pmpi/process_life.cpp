#include "src/pmpi/process_life.hpp"

#include <filesystem>

#include "analysis/observation/process_record.hpp"
#include "src/pmpi/clock/controlled_clock.hpp"
#include "src/pmpi/host/session.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/process/process_settings.hpp"
#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/process/threads.hpp"

namespace redscope::pmpi {
namespace {

constinit std::atomic<bool> has_started_mpi = false;
constinit const std::string* records_folder = nullptr;  // outlives exit handlers

/// It runs after the constructors of the program's libraries, and before the program's own.
[[gnu::constructor]] void start_process() {
  const int error = errno;
  const ProcessSettings& settings = process_settings();
  impose_first_conditions();
  if (settings.has_one_thread) set_one_thread(Modules::thread_runtimes);
  if (settings.records != nullptr) {
    std::error_code ignored;  // the program may change its folder
    records_folder = new std::string(std::filesystem::absolute(settings.records, ignored));
  }
  errno = error;
}

[[gnu::destructor]] void leave_process_record() {
  if (records_folder == nullptr || records_folder->empty()) return;
  std::error_code ignored;
  write_process_record(*records_folder,
                       {.program = std::filesystem::read_symlink("/proc/self/exe", ignored),
                        .clock_reads = most_clock_readings(),
                        .threads = most_threads(Modules::thread_runtimes),
                        .has_own_rounding = !is_in_force(imposed_rounding),
                        .has_called_mpi = has_started_mpi,
                        .is_traced = find_tracing() != nullptr});
}

}  // namespace

void note_mpi_started() { has_started_mpi = true; }

}  // namespace redscope::pmpi
