#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "reducers/mpi/collectives.hpp"

namespace redscope::pmpi {

/// Which of a session's reducers a call gets. If ranks vote differently, the lowest value wins.
enum class ReducerChoice : std::uint8_t { fixed, chosen, elsewhere };

class ShortCalls;

/// What the interposer keeps for one of the program's intracommunicators. MPI lets only one thread
/// at a time start a collective on it, so it needs no lock.
struct Communicator {
  /// Not collective. `world_leaders` is empty unless some reducer needs the nodes.
  Communicator(MPI_Comm handle, const std::vector<std::uint32_t>& world_leaders);

  Group group;
  std::vector<int> members;  ///< their ranks in MPI_COMM_WORLD; none if it spans jobs
  /// A digest of its members, so every rank has the same. 0 for those of MPI_COMM_WORLD, in order.
  std::uint64_t identity = 0;
  bool spans_jobs = false;  ///< as after a spawn or a connect; every rank knows it
  std::vector<std::uint32_t> node_leaders;
  /// Sums and products of the usual float types are numbered apart, so that a seed gives them the
  /// same trees whatever else the program reduces.
  std::uint64_t calls = 0;
  std::uint64_t other_calls = 0;
  std::array<std::optional<Collectives>, 3> collectives;  ///< by ReducerChoice
  std::shared_ptr<ShortCalls> short_calls;  ///< those that are observed; null until there is one
  std::vector<std::byte> received;          ///< a buffer, kept from call to call
  std::vector<std::byte> slices;            ///< another, for observing long calls
  std::vector<std::byte> gathered_sums;     ///< another, for a rebuilt job
};

/// Keeps a Communicator as an attribute, so that it goes when the program frees the handle.
class CommunicatorTable {
 public:
  explicit CommunicatorTable(std::vector<std::uint32_t> world_leaders);

  /// Null for an intercommunicator.
  [[nodiscard]] const std::shared_ptr<Communicator>& find(MPI_Comm handle) const;

 private:
  int key_ = MPI_KEYVAL_INVALID;
  std::vector<std::uint32_t> world_leaders_;
  std::shared_ptr<Communicator> world_;  ///< which is never freed, and saves a lookup
};

}  // namespace redscope::pmpi
