#pragma once

#include <span>

#include "src/pmpi/host/session.hpp"

// A communicator may be freed with a batch that is not full. Programs count on that not to wait for
// other ranks, so each rank only starts to send its records to the first, which checks them later.
namespace redscope::pmpi {

/// `members` are the communicator's ranks in MPI_COMM_WORLD, and `serial` is from its last notice.
void send_leftovers(Session& session, std::span<const int> members, std::uint64_t serial,
                    std::span<const std::byte> records);

/// Checks those that have arrived. It never waits.
void check_arrived_leftovers(Session& session);

/// Waits for all, which every rank must have started to send.
void finish_leftovers(Session& session);

}  // namespace redscope::pmpi
