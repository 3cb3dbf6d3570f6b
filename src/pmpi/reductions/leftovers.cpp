#include "src/pmpi/reductions/leftovers.hpp"

#include <list>

#include "src/pmpi/reductions/ledger_entry.hpp"

namespace redscope::pmpi {
namespace {

struct Leftovers {
  std::vector<std::byte> records;  ///< on the first rank, a row for each rank
  std::size_t rows = 0;            ///< 0 on the others
  std::vector<MPI_Request> requests = {};

  /// Whether they are done with.
  bool advance(Session& session) {
    int is_done = 0;
    check_mpi(PMPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done,
                           MPI_STATUSES_IGNORE));
    if (is_done != 0 && rows > 0)
      LedgerEntry(session, rows, 0).enter_all({records.data(), records.size() / rows, rows});
    return is_done != 0;
  }
};

std::mutex leftovers_mutex;
auto& travelling = *new std::list<Leftovers>;  // outlives exit handlers

}  // namespace

void send_leftovers(Session& session, std::span<const int> members, std::uint64_t serial,
                    std::span<const std::byte> records) {
  Leftovers own{{records.begin(), records.end()}};
  const auto bytes = static_cast<int>(records.size());
  const int tag = session.own_tag(Session::OwnMessage::leftovers, serial);
  if (members[0] == static_cast<int>(session.world.rank())) {
    own.rows = members.size();
    own.records.resize(own.rows * records.size());
    for (std::size_t rank = 1; rank < own.rows; ++rank) {
      check_mpi(PMPI_Irecv(&own.records[rank * records.size()], bytes, MPI_BYTE, members[rank], tag,
                           session.own_world, &own.requests.emplace_back()));
    }
  } else {
    check_mpi(PMPI_Isend(own.records.data(), bytes, MPI_BYTE, members[0], tag, session.own_world,
                         &own.requests.emplace_back()));
  }
  const std::lock_guard lock(leftovers_mutex);
  travelling.push_back(std::move(own));
}

/// Each test has the library look at all its requests, so this stops at the first that is not
/// ready, and puts that one last.
void check_arrived_leftovers(Session& session) {
  const std::lock_guard lock(leftovers_mutex);
  while (!travelling.empty() && travelling.front().advance(session)) travelling.pop_front();
  if (!travelling.empty()) travelling.splice(travelling.end(), travelling, travelling.begin());
}

void finish_leftovers(Session& session) {
  while (!travelling.empty()) check_arrived_leftovers(session);
}

}  // namespace redscope::pmpi
