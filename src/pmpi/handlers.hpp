#pragma once

#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/host/mpi_sessions.hpp"
#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/reductions/blocking.hpp"
#include "src/pmpi/reductions/non_blocking.hpp"
#include "src/pmpi/reductions/persistent.hpp"
#include "src/pmpi/start_up.hpp"

// What the wrappers in bindings/ call, once they have translated their arguments. A handler is
// given the MPI library's own routine as a callable, and like it returns an MPI error code.

namespace redscope::pmpi {

/// `provided` is MPI_Init_thread's.
template <class Init>
int handle_init(Init init, int* provided = nullptr) {
  if (StartingMpi::is_active()) return init();
  if (claim_borrowed_world(provided)) return MPI_SUCCESS;
  const StartingMpi starting;
  check_library();
  join_other_tools();
  int level = MPI_THREAD_SINGLE;
  const int code = Arrivals::replays_posted_receives()  // for the thread that watches them
                       ? NEXT_DEFINITION(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_MULTIPLE,
                                                          provided != nullptr ? provided : &level)
                       : init();
  if (code == MPI_SUCCESS) start_session();
  return code;
}

/// `library` is the NEXT function, and `given` what the program passed.
template <class Function, class... Given>
int handle_blocking(const Arguments& arguments, Function library, Given... given) {
  const auto native = [&] { return library(given...); };
  Session* const session = Session::current();
  return session == nullptr ? native() : run_blocking(*session, arguments, std::ref(native));
}

template <class Function, class... Given>
int handle_non_blocking(Arguments arguments, MPI_Request* request, Function library,
                        Given... given) {
  const auto native = [&](MPI_Request* own) { return library(given..., own); };
  Session* const session = Session::current();
  arguments.is_blocking = false;
  return session == nullptr || request == nullptr
             ? native(request)
             : start_non_blocking(*session, arguments, request, std::ref(native));
}

/// The path of every Wait and Test. The library's `wait` would never see one of our pending calls
/// complete, so while there are any, this advances them and polls. `test` sets its argument to
/// nonzero once the wait is over.
template <class Test, class Wait>
int handle_wait(int count, MPI_Request* requests, Test test, Wait wait) {
  const PersistentRequestSwap swap(count, requests);
  for (;;) {
    const bool has_receives = advance_posted_receives();
    if (!advance_pending_calls() && !has_receives) return wait();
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

inline void count_one_sided(const char* call, MPI_Op op) {
  Session* const session = Session::current();
  if (session != nullptr && (op == MPI_SUM || op == MPI_PROD))
    session->count_uncovered(call, {"one-sided"});
}

}  // namespace redscope::pmpi
