#pragma once

#include <functional>

#include "src/pmpi/reductions/exchange.hpp"

namespace redscope::pmpi {

// The program gets a generalized request, which `advance_pending_calls` completes.

/// Hands the program's own arguments to the library. Like all here, it returns an MPI error code.
using StartNative = std::function<int(MPI_Request*)>;

int start_non_blocking(Session& session, const Arguments& arguments, MPI_Request* request,
                       const StartNative& native);

/// The same for a call that is in the ledger already, and whose records go to `buffer`.
int start_pending(Reduction&& reduction, std::vector<std::byte>* buffer, MPI_Request* request,
                  const StartNative& native, const StartGather& gather);

/// Completes some calls that are ready, and never blocks. Returns whether any are left, which a
/// blocking wait in the library would never see complete.
bool advance_pending_calls();

void finish_pending_calls();

}  // namespace redscope::pmpi
