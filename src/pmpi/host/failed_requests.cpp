#include "src/pmpi/host/failed_requests.hpp"

#include <mpi.h>

#include <mutex>

namespace redscope::pmpi {
namespace {

std::mutex handlers_mutex;
int waits_without_handlers = 0;  // several threads may wait at once
MPI_Errhandler world_handler;
MPI_Errhandler self_handler;

}  // namespace

void ErrorsRaisedAlready::set_handlers_aside() {
  const std::lock_guard lock(handlers_mutex);
  if (waits_without_handlers++ > 0) return;
  PMPI_Comm_get_errhandler(MPI_COMM_WORLD, &world_handler);
  PMPI_Comm_get_errhandler(MPI_COMM_SELF, &self_handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

void ErrorsRaisedAlready::restore_handlers() {
  const std::lock_guard lock(handlers_mutex);
  if (--waits_without_handlers > 0) return;
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, world_handler);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, self_handler);
  PMPI_Errhandler_free(&world_handler);
  PMPI_Errhandler_free(&self_handler);
}

}  // namespace redscope::pmpi
