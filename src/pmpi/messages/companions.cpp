#include "src/pmpi/messages/companions.hpp"

#include <array>
#include <cstddef>

#include "support/digest.hpp"

namespace redscope::pmpi {
namespace {

/// Higher tags share channels, so that a new tag in every step makes no table grow for ever.
constexpr int kTagsToldApart = 32749;

/// A companion goes in pieces of under 4 KB, which libraries send eagerly. A longer one might be
/// fetched only when its sender next calls MPI.
constexpr std::size_t kTotalsInPiece = 164;

constexpr std::uint64_t kPiecesPerReceipt = 1 << 15;  // at most 128 MB
constexpr int kMostMisses = 64;                       // before a companion is given up
constexpr int kPieceTag = 0;
constexpr int kReceiptTag = 1;

}  // namespace

struct Companions::Piece {
  std::uint64_t key;
  std::uint64_t number;
  std::uint64_t digest;
  std::uint64_t totals_left;  ///< in this piece and those that follow
  std::array<compiled::Residual, kTotalsInPiece> residuals;

  [[nodiscard]] std::size_t totals() const { return std::min(totals_left, kTotalsInPiece); }
  [[nodiscard]] std::size_t bytes() const {
    return offsetof(Piece, residuals) + totals() * sizeof(compiled::Residual);
  }
};

Channel::Channel(const Peers& peers, int rank, int tag)
    : peer(peers.in_world(rank)), key(Digest().add(peers.identity, tag % kTagsToldApart).value()) {}

Companions::Companions(bool drops_old) : drops_old_(drops_old) {
  PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm_);
  PMPI_Comm_rank(comm_, &rank_);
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
  PMPI_Issend(nullptr, 0, MPI_BYTE, peer, kReceiptTag, comm_, &receipt.request);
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
  const compiled::Residual* next = totals.residuals.data();
  Piece piece;
  piece.key = channel.key;
  piece.number = number;
  piece.digest = totals.digest;
  do {
    piece.totals_left = left;
    std::copy_n(next, piece.totals(), piece.residuals.data());
    send_piece(channel.peer, piece);
    next += piece.totals();
    left -= piece.totals();
  } while (left > 0);
  return !totals.is_incomplete;
}

void Companions::send_piece(int peer, const Piece& piece) {
  // A library may have a short cut for the program's message to itself, which would overtake ours.
  if (peer == rank_) return take_in(peer, piece);
  const auto* const first = reinterpret_cast<const std::byte*>(&piece);
  auto& [request, bytes] = sending_.emplace_back();
  bytes.assign(first, first + piece.bytes());
  PMPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, peer, kPieceTag, comm_,
             &request);
  ++pieces_sent_[static_cast<std::size_t>(peer)];
}

void Companions::take_in(int peer, const Piece& piece) {
  Inbox& box = inbox({peer, piece.key});
  box.has_companions = true;
  if (piece.totals_left == piece.totals()) box.announced = piece.number + 1;
  if (piece.totals_left == 0) return;
  Totals& totals = box.unclaimed[piece.number].totals;
  totals.digest = piece.digest;
  totals.residuals.reserve(piece.totals_left);
  totals.residuals.insert(totals.residuals.end(), piece.residuals.data(),
                          piece.residuals.data() + piece.totals());
  young_totals_ += piece.totals();
  if (drops_old_ && young_totals_ > kMostTotals) drop_old();
}

/// Drops those that were unclaimed the last time too.
void Companions::drop_old() {
  young_totals_ = 0;
  for (auto& [channel, box] : inboxes_) {
    std::erase_if(box.unclaimed, [](const auto& entry) { return entry.second.is_old; });
    for (auto& [number, companion] : box.unclaimed) companion.is_old = true;
  }
}

void Companions::collect(int source) {
  if (source == rank_) return;
  for (;;) {
    int has_come = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    PMPI_Improbe(source, MPI_ANY_TAG, comm_, &has_come, &message, &status);
    if (has_come == 0) return;
    Piece piece;
    PMPI_Mrecv(&piece, sizeof piece, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    ++pieces_taken_;
    if (status.MPI_TAG == kPieceTag) take_in(status.MPI_SOURCE, piece);
  }
}

void Companions::deliver(Inbox& inbox, std::uint64_t number, const MessageBuffer& buffer,
                         std::int64_t written) {
  auto& unclaimed = inbox.unclaimed;
  const auto is_claimed = [&](auto companion) {
    if (!buffer.holds(companion->second.totals, written)) return false;
    const Totals claimed = std::move(companion->second.totals);
    unclaimed.erase(companion);
    buffer.keep(claimed);
    // The digest cannot tell equal totals apart.
    const auto is_rival = [&](const auto& other) {
      const Totals& totals = other.second.totals;
      return totals.digest == claimed.digest && (totals.matter() || claimed.matter());
    };
    has_lost_ = has_lost_ || (inbox.is_out_of_step && std::ranges::any_of(unclaimed, is_rival));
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
