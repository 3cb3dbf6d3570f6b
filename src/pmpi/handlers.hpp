#pragma once

#include "src/pmpi/arrivals/waiting.hpp"
#include "src/pmpi/host/mpi_sessions.hpp"
#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/reductions/blocking.hpp"
#include "src/pmpi/reductions/non_blocking.hpp"
#include "src/pmpi/reductions/persistent.hpp"
#include "src/pmpi/start_up.hpp"

// What the wrappers in bindings/ call, once they have translated their arguments. A handler is
// given the MPI library's own routine as a callable, and like it returns an MPI error code.
// The headers above have the handlers for starting MPI, for waiting and for persistent calls.

namespace redscope::pmpi {

/// `library` is the NEXT function, and `given` what the program passed. Both handlers are
/// inlined, since each frame of ours slows the unwinding of the call's stack.
template <class Function, class... Given>
[[gnu::always_inline]] inline int handle_blocking(const Arguments& arguments, Function library,
                                                  Given... given) {
  const auto native = [&] { return library(given...); };
  Session* const session = Session::current();
  return session == nullptr ? native() : run_blocking(*session, arguments, std::ref(native));
}

template <class Function, class... Given>
[[gnu::always_inline]] inline int handle_non_blocking(Arguments arguments, MPI_Request* request,
                                                      Function library, Given... given) {
  const auto native = [&](MPI_Request* own) { return library(given..., own); };
  Session* const session = Session::current();
  arguments.is_blocking = false;
  return session == nullptr || request == nullptr
             ? native(request)
             : start_non_blocking(*session, arguments, request, std::ref(native));
}

inline void count_one_sided(const char* call, MPI_Op op) {
  Session* const session = Session::current();
  if (session != nullptr && (op == MPI_SUM || op == MPI_PROD))
    session->count_uncovered(call, {"one-sided"});
}

}  // namespace redscope::pmpi
