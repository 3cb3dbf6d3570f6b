#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "src/pmpi/messages/peers.hpp"
#include "src/pmpi/messages/totals.hpp"

// A message's totals travel ahead of it as its companion, on a communicator of our own. Both sides
// number the messages of each channel, and a companion names its message by that number.
//
// MPI does not order the messages of two communicators. So once a channel has had a companion,
// each of its messages gets one, perhaps empty, and the receiver knows that it can wait for it.

namespace redscope::pmpi {

/// The messages with one tag on one communicator, to or from one rank.
struct Channel {
  /// `rank` is the peer's in its communicator.
  Channel(const Peers& peers, int rank, int tag);
  Channel(int world_rank, std::uint64_t its_key) : peer(world_rank), key(its_key) {}

  bool operator==(const Channel&) const = default;

  int peer;  ///< in MPI_COMM_WORLD, or MPI_UNDEFINED
  std::uint64_t key;
};

/// What a receiver knows of a channel.
struct Inbox {
  struct Companion {
    Totals totals;
    int misses = 0;  ///< the messages that it was tried on in vain
    bool is_old = false;
  };

  std::uint64_t numbered = 0;   ///< the messages that have got a number here
  std::uint64_t announced = 0;  ///< one more than the number of the latest whole companion
  bool has_companions = false;
  /// The two sides number differently, as when one has gone past the interposer. From then on
  /// nobody waits, and a companion is known by its digest.
  bool is_out_of_step = false;
  std::map<std::uint64_t, Companion> unclaimed;  ///< by number; the empty ones are not kept

  [[nodiscard]] bool awaits(std::uint64_t number) const {
    return has_companions && !is_out_of_step && announced <= number;
  }
};

/// One thread at a time may use it.
class Companions {
 public:
  /// Collective. With `drops_old`, companions that nobody claims take bounded memory.
  explicit Companions(bool drops_old);

  /// Call it before each of the program's messages. It never waits. Returns false if totals that
  /// matter stay behind.
  bool send(const Channel& channel, const Totals& totals);

  /// Takes in the companions that have arrived from a world rank, or from MPI_ANY_SOURCE.
  void collect(int source);

  Inbox& inbox(const Channel& channel) { return inboxes_[channel]; }

  /// Gives the message of that number its residuals, if they have come.
  void deliver(Inbox& inbox, std::uint64_t number, const MessageBuffer& buffer,
               std::int64_t written);

  /// Takes in all that is on its way, and returns false if some companion that matters never
  /// reached its message. Collective.
  bool finish();

 private:
  struct Piece;
  struct Hash {
    std::size_t operator()(const Channel& channel) const noexcept {
      return channel.key + static_cast<std::size_t>(channel.peer);
    }
  };
  struct Outbox {
    std::uint64_t numbered = 0;
    bool has_companions = false;
  };
  /// Keeps companions from piling up at a rank that never collects them.
  struct Receipt {
    MPI_Request request = MPI_REQUEST_NULL;
    std::uint64_t after_pieces = 0;
  };
  struct Sending {
    MPI_Request request;
    std::vector<std::byte> bytes;
  };

  bool is_collecting(int peer);
  void send_piece(int peer, const Piece& piece);
  void take_in(int peer, const Piece& piece);
  void drop_old();

  const bool drops_old_;
  std::size_t young_totals_ = 0;  // taken in since `drop_old`
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  std::unordered_map<Channel, Outbox, Hash> outboxes_;
  std::unordered_map<Channel, Inbox, Hash> inboxes_;
  std::deque<Sending> sending_;
  std::vector<std::uint64_t> pieces_sent_;  // to each world rank
  std::vector<Receipt> receipts_;
  std::uint64_t pieces_taken_ = 0;
  bool has_lost_ = false;
};

}  // namespace redscope::pmpi
