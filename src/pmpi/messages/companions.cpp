#include "src/pmpi/messages/companions.hpp"

#include <array>
#include <cstring>

#include "support/digest.hpp"

namespace redscope::pmpi {
namespace {

/// Higher tags share channels, so that a new tag in every step makes no table grow for ever.
constexpr int kTagsToldApart = 32749;

/// A companion goes in pieces of under 4 KB, which libraries send eagerly. A longer one might be
/// fetched only when its sender next calls MPI.
constexpr std::size_t kTotalsInPiece = 164;

constexpr std::uint64_t kPiecesPerReceipt = 1 << 15;  // at most 128 MB
constexpr int kMostMisses = 64;

struct PieceHeader {
  std::uint64_t key;
  std::uint64_t number;
  std::uint64_t digest;
  std::uint64_t totals_left;  ///< in this piece and those that follow
};

struct Piece {
  PieceHeader header;
  std::array<compiled::Residual, kTotalsInPiece> residuals;
};

}  // namespace

Channel::Channel(const Peers& peers, int rank, int tag)
    : peer(peers.in_world(rank)), key(Digest().add(peers.identity, tag % kTagsToldApart).value()) {}

Companions::Companions() {
  PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm_);
  int ranks = 0;
  PMPI_Comm_size(comm_, &ranks);
  pieces_sent_.resize(static_cast<std::size_t>(ranks));
  receipts_.resize(pieces_sent_.size());
}

bool Companions::is_collecting(int peer) {
  std::uint64_t& sent = pieces_sent_[static_cast<std::size_t>(peer)];
  Receipt& receipt = receipts_[static_cast<std::size_t>(peer)];
  if (sent - receipt.after_pieces < kPiecesPerReceipt) return true;
  int is_taken = 0;
  PMPI_Test(&receipt.request, &is_taken, MPI_STATUS_IGNORE);
  if (is_taken == 0) return false;
  PMPI_Issend(nullptr, 0, MPI_BYTE, peer, 0, comm_, &receipt.request);
  receipt.after_pieces = ++sent;
  return true;
}

bool Companions::send(const Channel& channel, const Totals& totals) {
  if (channel.peer == MPI_UNDEFINED) return !totals.matter();
  Outbox& outbox = outboxes_[channel];
  const std::uint64_t number = outbox.numbered++;
  std::size_t left = totals.is_incomplete ? 0 : totals.residuals.size();
  if (left == 0 && !outbox.has_companions) return !totals.is_incomplete;
  if (!is_collecting(channel.peer)) return !totals.matter();
  outbox.has_companions = true;

  for (int is_sent = 1; !sending_.empty() && is_sent != 0;) {
    PMPI_Test(&sending_.front().request, &is_sent, MPI_STATUS_IGNORE);
    if (is_sent != 0) sending_.pop_front();
  }
  const auto* next = reinterpret_cast<const std::byte*>(totals.residuals.data());
  do {
    const PieceHeader header{channel.key, number, totals.digest, left};
    const std::size_t count = std::min(left, kTotalsInPiece);
    const std::size_t length = count * sizeof(compiled::Residual);
    auto& [request, bytes] = sending_.emplace_back();
    bytes.resize(sizeof header + length);
    std::memcpy(bytes.data(), &header, sizeof header);
    std::copy_n(next, length, bytes.data() + sizeof header);
    PMPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, channel.peer, 0, comm_,
               &request);
    ++pieces_sent_[static_cast<std::size_t>(channel.peer)];
    next += length;
    left -= count;
  } while (left > 0);
  return !totals.is_incomplete;
}

void Companions::take_in(MPI_Message& message, const MPI_Status& status) {
  Piece piece;
  int bytes = 0;
  PMPI_Get_count(&status, MPI_BYTE, &bytes);
  PMPI_Mrecv(&piece, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  ++pieces_taken_;
  if (bytes == 0) return;  // a receipt
  const auto& [key, number, digest, totals_left] = piece.header;
  Inbox& box = inbox({status.MPI_SOURCE, key});
  box.has_companions = true;
  if (totals_left <= kTotalsInPiece) box.announced = number + 1;
  if (totals_left == 0) return;
  Totals& totals = box.unclaimed[number].totals;
  totals.digest = digest;
  totals.residuals.reserve(totals_left);
  totals.residuals.insert(totals.residuals.end(), piece.residuals.data(),
                          piece.residuals.data() + std::min(totals_left, kTotalsInPiece));
}

void Companions::collect(int source) {
  for (;;) {
    int has_come = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    PMPI_Improbe(source, 0, comm_, &has_come, &message, &status);
    if (has_come == 0) return;
    take_in(message, status);
  }
}

void Companions::deliver(Inbox& inbox, std::uint64_t number, const MessageBuffer& buffer,
                         std::int64_t written) {
  auto& unclaimed = inbox.unclaimed;
  const auto is_claimed = [&](auto companion) {
    if (!buffer.holds(companion->second.totals, written)) return false;
    buffer.keep(companion->second.totals);
    unclaimed.erase(companion);
    return true;
  };
  if (const auto own = unclaimed.find(number); own != unclaimed.end()) {
    if (is_claimed(own)) return;
    // A buffer that cannot take totals says nothing about the numbering.
    if (!buffer.can_keep()) {
      has_lost_ |= own->second.totals.matter();
      unclaimed.erase(own);
      return;
    }
    inbox.is_out_of_step = true;
  }
  if (!inbox.is_out_of_step) return;
  for (auto other = unclaimed.begin(); other != unclaimed.end();) {
    if (is_claimed(other)) return;
    const bool is_given_up = ++other->second.misses == kMostMisses;
    has_lost_ |= is_given_up && other->second.totals.matter();
    other = is_given_up ? unclaimed.erase(other) : std::next(other);
  }
}

bool Companions::finish() {
  std::uint64_t pieces = 0;
  PMPI_Reduce_scatter_block(pieces_sent_.data(), &pieces, 1, MPI_UINT64_T, MPI_SUM, comm_);
  while (pieces_taken_ < pieces) collect(MPI_ANY_SOURCE);
  for (Sending& sending : sending_) PMPI_Wait(&sending.request, MPI_STATUS_IGNORE);
  for (Receipt& receipt : receipts_) PMPI_Wait(&receipt.request, MPI_STATUS_IGNORE);
  PMPI_Comm_free(&comm_);
  for (const auto& [channel, box] : inboxes_) {
    for (const auto& [number, companion] : box.unclaimed) has_lost_ |= companion.totals.matter();
  }
  return !has_lost_;
}

}  // namespace redscope::pmpi
