#pragma once

#include <functional>
#include <memory>

#include "src/pmpi/reductions/rank_records.hpp"

namespace redscope::pmpi {

/// The interposer's own messages for one non-blocking call. They all start with the call, since a
/// second round would need every rank to be in a Wait or a Test, which a legal program need not be.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// After the library's own call has started, if it is needed.
  virtual void start() = 0;

  /// Sets `is_done` once all has arrived, and returns an MPI error code. It never waits.
  virtual int test(int& is_done) = 0;

  /// Once the library's call is complete too: writes the results if they are ours to compute, and
  /// has them measured.
  virtual void finish() = 0;
};

/// Tests each request in turn. Not by Testall, which in MPICH 5.0 fails on a persistent collective.
inline int test_each(std::span<MPI_Request> requests, int& is_done) {
  is_done = 1;
  for (MPI_Request& request : requests) {
    const int code = PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    if (code != MPI_SUCCESS || is_done == 0) return code;
  }
  return MPI_SUCCESS;
}

using StartGather = std::function<int(const RankRecords&, MPI_Request*)>;

// Both of these read the operands at once, before the library's call may overwrite them.

/// Every rank gathers the operands of all. A persistent call brings its own `buffer`.
std::unique_ptr<Exchange> gathering_exchange(std::shared_ptr<Reduction> reduction,
                                             std::vector<std::byte>* buffer, StartGather gather);

/// For a call that `is_spread`: no rank holds more than a few times its own operands.
std::unique_ptr<Exchange> spread_exchange(std::shared_ptr<Reduction> reduction);

}  // namespace redscope::pmpi
