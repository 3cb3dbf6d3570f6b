#pragma once

#include "src/pmpi/messages/transport.hpp"

// The collective calls that only move data. Each block counts as a message from the rank that has
// it to the rank that gets it. So the ranks need agree on nothing, and no call waits for a rank
// that the library's would not wait for.

namespace redscope::pmpi {

/// The send or receive arguments of a call: one count, or one for each peer.
struct Blocks {
  const void* address;
  MPI_Datatype type;
  int count = 0;
  const int* counts = nullptr;
  const int* starts = nullptr;
  const MPI_Datatype* types = nullptr;  ///< of MPI_Alltoallw, whose starts are in bytes
};

struct Movement {
  enum Pattern {
    broadcast,
    gather,
    scatter,
    allgather,
    alltoall,
    neighbor_allgather,
    neighbor_alltoall
  };

  Pattern pattern;
  Blocks out;
  Blocks in;
  MPI_Comm comm;
  int root = 0;
};

/// What a call moves from and to this rank.
struct Shares {
  explicit Shares(const Movement& call);

  std::vector<Share> sent;
  std::vector<Share> received;
};

template <class Library>
int carry_movement(const char* call, const Movement& movement, Library library) {
  Transport* const transport = Transport::current();
  if (transport == nullptr) return library();
  const Shares shares(movement);
  transport->send_shares(call, movement.comm, shares.sent);
  const int code = library();
  if (code == MPI_SUCCESS) transport->receive_shares(movement.comm, shares.received);
  return code;
}

/// Before a non-blocking call, which carries nothing.
inline void note_movement(const char* call, const Movement& movement) {
  Transport* const transport = Transport::current();
  if (transport == nullptr) return;
  const Shares shares(movement);
  transport->leave_behind(call, shares.sent);
  transport->forget(shares.received);
}

}  // namespace redscope::pmpi
