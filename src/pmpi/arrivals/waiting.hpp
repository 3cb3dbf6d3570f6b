#pragma once

#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/host/failed_requests.hpp"
#include "src/pmpi/reductions/non_blocking.hpp"
#include "src/pmpi/reductions/persistent.hpp"

namespace redscope::pmpi {

/// The path of every Wait and Test. The library's `wait` would never see one of our pending calls
/// complete, so while there are any, this advances them and polls. `test` sets its argument to
/// nonzero once the wait is over.
template <class Test, class Wait>
int handle_wait(int count, MPI_Request* requests, Test test, Wait wait) {
  const PersistentRequestSwap swap(count, requests);
  for (;;) {
    const bool has_receives = advance_posted_receives();
    const bool has_pending_calls = advance_pending_calls();
    const ErrorsRaisedAlready raised;
    if (!has_pending_calls && !has_receives) return wait();
    int is_done = 0;
    if (const int code = test(is_done); code != MPI_SUCCESS || is_done != 0) return code;
  }
}

/// A Test is a Wait that is over after one poll.
template <class Test>
int handle_test(int count, MPI_Request* requests, Test test) {
  const auto once = [&](int& is_done) {
    is_done = 1;
    return test();
  };
  return handle_wait(count, requests, once, test);
}

}  // namespace redscope::pmpi
