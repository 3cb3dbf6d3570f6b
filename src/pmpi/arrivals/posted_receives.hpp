#pragma once

#include "src/pmpi/arrivals/arrivals.hpp"

// MPI_Irecv with MPI_ANY_SOURCE. Its source is known only when it completes, so the program gets a
// generalized request, and the real one is kept here.
//
// A replay posts the real one for the recorded source. If the program goes another way, a sender
// may then wait for it while this rank waits in a call that we do not see, such as MPI_Barrier. So
// a thread watches these receives, and posts them again for any source. If the library lets no
// second thread make calls, that thread can only end the job.

namespace redscope::pmpi {

struct ReceiveArguments {
  void* buffer;
  int count;
  MPI_Datatype type;
  int tag;
  MPI_Comm comm;
};

int post_wildcard_receive(Arrivals& arrivals, const ReceiveArguments& arguments,
                          MPI_Request* request);

/// Completes the receives that are ready, and never blocks. Returns whether any are left.
bool advance_posted_receives();

/// At MPI_Finalize. The watching thread makes no MPI call after this.
void finish_posted_receives();

}  // namespace redscope::pmpi
