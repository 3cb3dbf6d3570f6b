#pragma once

#include <functional>

namespace redscope::pmpi {

/// The path of every MPI_Init: `init` starts the library, and then the interposer starts.
/// `provided` is MPI_Init_thread's. Both return an MPI error code. Collective.
int handle_init(const std::function<int()>& init, int* provided = nullptr);

/// Before MPI_Session_init: starts MPI_COMM_WORLD unless it runs already; see mpi_sessions.hpp.
/// Collective the first time.
void borrow_world();

}  // namespace redscope::pmpi
