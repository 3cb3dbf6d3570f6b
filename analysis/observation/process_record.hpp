#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace redscope {

/// What a process of a run says of itself when it ends, whether it used MPI or not. Launchers and
/// their daemons leave none.
struct ProcessRecord {
  std::string program;            ///< the path of its executable
  std::uint64_t clock_reads = 0;  ///< of the controlled clock, by the thread that read it most
  std::uint64_t threads = 1;      ///< the most that its OpenMP or BLAS runtime would use
  bool has_own_rounding = false;  ///< at its end, its mode was not the one that we left
  bool has_called_mpi = false;
  bool is_traced = false;  ///< it was built with `redscope compile --trace`

  auto operator<=>(const ProcessRecord&) const = default;
};

/// Adds a file to the folder, which it makes if need be. False if that failed.
bool write_process_record(const std::string& folder, const ProcessRecord& record);

/// Sorted by program. A file that is not whole is left out, and a missing folder has none.
std::vector<ProcessRecord> read_process_records(const std::string& folder);

}  // namespace redscope
