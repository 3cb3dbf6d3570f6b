#pragma once

#include <mpi.h>

#include "src/pmpi/host/session.hpp"

// The interposer's ranks meet on MPI_COMM_WORLD, which a program of MPI 4's Sessions model may
// never start. So its first MPI_Session_init starts that world too, and its exit ends it, unless
// the program has claimed it by then with an MPI_Init of its own.

namespace redscope::pmpi {

/// Call it once the interposer has started MPI_COMM_WORLD in this way.
void mark_world_as_borrowed();

/// Whether MPI_COMM_WORLD runs without the program's knowledge.
bool is_world_borrowed();

/// In place of MPI_Init, if the world is borrowed. `provided` may be null.
bool claim_borrowed_world(int* provided);

/// Adds to the number of MPI sessions that the program has open.
void count_mpi_sessions(int change);

/// At MPI_Finalize, after which no call is seen.
void note_open_mpi_sessions(Session& session);

}  // namespace redscope::pmpi
