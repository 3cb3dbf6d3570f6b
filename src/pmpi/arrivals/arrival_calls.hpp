#pragma once

#include "src/pmpi/arrivals/arrivals.hpp"
#include "src/pmpi/arrivals/plain_polls.hpp"

// The calls that take whichever message or request is ready first. A replay waits until the
// recorded one is ready, and then makes the program's call with only that one to take.

namespace redscope::pmpi {

/// Null unless a receive from `source` has to be followed.
inline Arrivals* arrivals_from(int source) {
  return source == MPI_ANY_SOURCE ? Arrivals::current() : nullptr;
}

/// A receive or a probe with MPI_ANY_SOURCE.
struct WildcardCall {
  const char* name;
  int tag;
  MPI_Comm comm;
  MPI_Status* status;
  int* flag = nullptr;  ///< of a poll
};

/// `library` makes the call with the source and the status that it is given.
int run_wildcard(Arrivals& arrivals, const WildcardCall& call,
                 const std::function<int(int, MPI_Status*)>& library);

template <class Library>
int handle_receive(int source, const WildcardCall& call, Library library) {
  if (Arrivals* const arrivals = arrivals_from(source))
    return run_wildcard(*arrivals, call, std::ref(library));
  const auto named = [&] { return library(source, call.status); };
  return call.flag == nullptr ? named() : handle_plain_poll("named-probe", call.flag, named);
}

/// MPI_Waitany, MPI_Waitsome, MPI_Testany or MPI_Testsome.
struct ChoosingCall {
  const char* name;
  bool is_poll;
  int count;
  MPI_Request* requests;
  int* indices;
  int* done = nullptr;  ///< of the forms that complete several
  int* flag = nullptr;  ///< of MPI_Testany
};

/// `library` makes the call as the program wrote it.
int run_choosing(Arrivals& arrivals, const ChoosingCall& call, const std::function<int()>& library);

template <class Library>
int handle_choosing(const ChoosingCall& call, Library library) {
  Arrivals* const arrivals = Arrivals::current();
  return arrivals == nullptr ? library() : run_choosing(*arrivals, call, std::ref(library));
}

}  // namespace redscope::pmpi
