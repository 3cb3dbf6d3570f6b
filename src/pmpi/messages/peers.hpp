#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace redscope::pmpi {

/// Those whom a communicator's messages can reach: for an intercommunicator, the remote group.
struct Peers {
  /// The same on all members. Communicators with the same members share it, but for
  /// MPI_COMM_WORLD and its duplicates.
  std::uint64_t identity = 0;
  std::vector<int> world_ranks;  ///< MPI_UNDEFINED for a process of another job

  [[nodiscard]] int size() const { return static_cast<int>(world_ranks.size()); }
  [[nodiscard]] bool has(int rank) const { return rank >= 0 && rank < size(); }
  [[nodiscard]] int in_world(int rank) const { return world_ranks[static_cast<std::size_t>(rank)]; }
};

/// One lives during MPI_Comm_create_group. Open MPI copies attributes there, as if it made a
/// duplicate, though only some members take part.
struct CreatingFromGroup {
  CreatingFromGroup() { ++depth; }
  ~CreatingFromGroup() { --depth; }
  CreatingFromGroup(const CreatingFromGroup&) = delete;
  CreatingFromGroup& operator=(const CreatingFromGroup&) = delete;

  static inline thread_local int depth = 0;
};

/// Keeps each communicator's Peers as an attribute. Nothing here is collective. One thread at a
/// time may use it.
class PeerTable {
 public:
  PeerTable();

  const std::shared_ptr<const Peers>& find(MPI_Comm comm);

 private:
  int key_ = MPI_KEYVAL_INVALID;
  std::shared_ptr<const Peers> world_;  // saves a lookup
};

}  // namespace redscope::pmpi
