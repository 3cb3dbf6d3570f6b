#include "src/pmpi/host/mpi_sessions.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "src/pmpi/host/other_tools.hpp"

namespace redscope::pmpi {
namespace {

std::atomic<pid_t> world_borrower = 0;
std::atomic<int> open_mpi_sessions = 0;

/// A rank that fails must not wait for the others, which may be waiting for it.
void finalize_borrowed_world(int status, void*) {
  if (world_borrower == getpid() && status == 0 && open_mpi_sessions == 0) NEXT(MPI_Finalize)();
}

}  // namespace

void mark_world_as_borrowed() {
  world_borrower = getpid();
  on_exit(finalize_borrowed_world, nullptr);
}

bool is_world_borrowed() { return world_borrower != 0; }

bool claim_borrowed_world(int* provided) {
  if (world_borrower.exchange(0) == 0) return false;
  if (provided != nullptr) PMPI_Query_thread(provided);
  return true;
}

void count_mpi_sessions(int change) { open_mpi_sessions += change; }

void note_open_mpi_sessions(Session& session) {
  if (open_mpi_sessions > 0)
    session.count_uncovered("MPI_Session_init", {"its reductions after MPI_Finalize"});
}

}  // namespace redscope::pmpi
