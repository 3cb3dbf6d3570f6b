#pragma once

#include <vector>

#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

// Persistent collectives may start in different orders on different ranks, so each gets a
// persistent allgather of its own when it is made. The program holds the library's request. Each
// start is then a non-blocking call, whose request stands in for that one in every Wait and Test.

/// Makes the in-place allgather of `bytes` a rank.
using MakeGather = int (*)(std::byte* records, int bytes, MPI_Comm, MPI_Request*);

/// Call it once the library has answered the program's own call with `code`, which is returned.
int adopt_persistent(int code, Arguments arguments, const MPI_Request* request,
                     MakeGather make_gather);

bool has_persistent_calls();

/// These take any requests, and pass on to the library those that are not persistent reductions.
int handle_start(MPI_Request* request);
int handle_start_all(int count, MPI_Request* requests);
int handle_request_free(MPI_Request* request);

/// While it lives, each persistent reduction in the array is replaced by the request of its current
/// start, or by a null one. MPICH 5.0 would wait forever for one that it has never seen started.
class PersistentRequestSwap {
 public:
  PersistentRequestSwap(int count, MPI_Request* requests);
  ~PersistentRequestSwap();
  PersistentRequestSwap(const PersistentRequestSwap&) = delete;
  PersistentRequestSwap& operator=(const PersistentRequestSwap&) = delete;

 private:
  std::vector<std::pair<MPI_Request*, MPI_Request>> replaced_;
};

}  // namespace redscope::pmpi
