#include "reducers/mpi/collectives.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "reducers/mpi/native.hpp"
#include "reducers/mpi/sum_pairs.hpp"
#include "support/user_error.hpp"

namespace redscope {
Collectives::Collectives(MPI_Comm communicator, Reducer reducer, Seeding seeding,
                         TrafficLimits limits)
    : group_(communicator),
      reducer_(std::move(reducer)),
      seeding_(seeding),
      limits_(limits),
      exchange_(limits.block_bytes),
      word_digest_(Digest().add_text(reducer_.word())) {}

void Collectives::run(const Call& call, Trial trial) {
  const char* const problem = argument_error(call, group_.rank(), group_.size());
  problem == nullptr ? error_.clear() : void(error_ = problem);
  if (reducer_.kind() == Reducer::Kind::native) {
    if (problem != nullptr) refuse();
    return run_native(group_, call);
  }
  if (reducer_.needs_nodes() && node_leaders_.empty()) node_leaders_ = group_.node_leaders();

  std::optional<Combiner> combiner;
  try {
    if (problem == nullptr) {
      combiner.emplace(reducer_, call.shape(group_.size(), node_leaders_, trial), *call.join);
    }
  } catch (const UserError& error) {
    error_ = error.what();
  }
  const ArgumentDigest digest = combiner ? digest_of(call, trial) : kRefusedCall;
  Combiner* const valid = combiner ? &*combiner : nullptr;
  const bool is_done = group_.size() <= limits_.most_ranks_gathered
                           ? start_by_gathering(call, digest, valid)
                           : start_by_summing(call, digest, valid);
  if (is_done || call.count == 0) return;

  const std::size_t bytes = call.bytes();
  const bool suits_pairs = group_.size() > limits_.most_ranks_gathered && valid->is_exact() &&
                           call.collective == Collective::allreduce &&
                           is_double(call.join->floats->type) && bytes > sizeof(double) &&
                           bytes <= limits_.most_bytes_paired;
  if (suits_pairs && allreduce_as_pairs(group_, call)) return;
  if (bytes <= std::max(sizeof HandshakeRecord::operands, call.join->most_bytes_whole) ||
      group_.size() * bytes <= limits_.most_bytes_gathered) {
    exchange_.combine_whole(group_, call, *valid);
  } else {
    exchange_.combine_in_slices(group_, call, *valid);
  }
}

ArgumentDigest Collectives::digest_of(const Call& call, Trial trial) const {
  Digest digest = word_digest_;
  const auto& floats = call.join->floats;
  // Ranks cannot compare two functions, so other joins of one element size pass for the same.
  const unsigned operation = floats ? 1U << 8 | static_cast<unsigned>(floats->type) << 4 |
                                          static_cast<unsigned>(floats->operation)
                                    : unsigned{call.join->is_commutative};
  const auto kind = static_cast<std::uint64_t>(call.root) << 32 |
                    static_cast<unsigned>(call.collective) << 16 | operation;
  digest.add(trial.seed, trial.index, call.count ^ call.element_bytes() << 48, kind);
  for (const int share : call.shares) digest.add(share);
  return digest.value() | 1;  // never kRefusedCall
}

bool Collectives::start_by_gathering(const Call& call, ArgumentDigest digest, Combiner* combiner) {
  HandshakeRecord mine{digest};
  const bool fits = combiner != nullptr && call.bytes() <= mine.operands.size();
  if (fits) std::copy_n(call.input, call.bytes(), mine.operands.begin());
  if (!handshake_by_gathering(group_, mine, records_)) refuse();
  if (fits) {
    combine_received(call, ReceivedPart(call, group_.rank(), group_.size()), *combiner,
                     records_[0].operands.data(), sizeof mine);
  }
  return fits;
}

bool Collectives::start_by_summing(const Call& call, ArgumentDigest digest,
                                   const Combiner* combiner) {
  const bool fits = combiner != nullptr && combiner->is_exact() && call.count == 1 &&
                    call.join->floats->type == ElementType::f64 && !call.is_scan();
  double term = 0;
  if (fits) std::memcpy(&term, call.input, sizeof term);
  const HandshakeSum handshake = handshake_by_summing(group_, digest, term);
  if (!handshake.agreed) refuse();
  if (!fits || !handshake.exact) return false;
  ReceivedPart(call, group_.rank(), group_.size())
      .deliver(call, reinterpret_cast<const std::byte*>(&*handshake.exact), 0, 1);
  return true;
}

void Collectives::refuse() const {
  throw UserError("a reduction was refused: " +
                  (error_.empty() ? "another rank has a bad argument, or the ranks differ in their "
                                    "call, count, type, operation, root, reducer or seed"
                                  : error_));
}

}  // namespace redscope
