#include "src/pmpi/host/messages.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace redscope::pmpi {

void say(std::string_view message) {
  std::fprintf(stderr, "redscope: %.*s\n", static_cast<int>(message.size()), message.data());
}

void abort_job(std::string_view cause) {
  say(cause);
  // MPICH's launcher drops the output that it has not passed on when the job is aborted.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  PMPI_Abort(MPI_COMM_WORLD, 2);
  std::_Exit(2);
}

}  // namespace redscope::pmpi
