#pragma once

#include <span>

#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

/// For a communicator that is freed with a batch that is not full. Programs count on that not to
/// wait for other ranks, so the first rank gets and checks the records in the background.
///
/// `members` are the communicator's ranks in MPI_COMM_WORLD, and `serial` is from its last notice.
void check_leftovers(Session& session, std::span<const int> members, std::uint64_t serial,
                     std::span<const std::byte> records);

}  // namespace redscope::pmpi
