#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "reducers/mpi/group.hpp"

namespace redscope::learning {

/// Rows of a table on their way between a worker and a shard.
template <class Cell>
struct RowMessage {
  enum class Kind : std::uint32_t {
    subscription,  ///< the rows that a worker uses, without values
    changes,       ///< a worker's batch
    values,        ///< a shard's rows
  };

  Kind kind = Kind::changes;
  /// `values` hold at least this many clocks of each other worker.
  std::uint32_t clocks_of_others = 0;
  std::uint32_t clocks_of_reader = 0;  ///< `values` hold exactly this many of the receiver
  std::vector<std::uint32_t> rows = {};
  std::vector<Cell> values = {};
  std::size_t sender = 0;

  void add_row(std::size_t row, std::span<const Cell> cells) {
    rows.push_back(static_cast<std::uint32_t>(row));
    values.insert(values.end(), cells.begin(), cells.end());
  }
};

/// Delivers messages between any two ranks in the order sent. Sending never waits.
template <class Cell>
class Mailbox {
 public:
  explicit Mailbox(const Group& group) : group_(group) {}

  /// Returns the bytes that left this rank.
  std::size_t send(std::size_t rank, const RowMessage<Cell>& message);

  std::optional<RowMessage<Cell>> receive();

  /// Frees the sends that have completed, and returns whether all have.
  bool is_idle();

 private:
  struct Outgoing {
    std::vector<std::uint32_t> words;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  Group group_;
  std::list<Outgoing> outgoing_;
  std::deque<RowMessage<Cell>> to_self_;
};

}  // namespace redscope::learning
