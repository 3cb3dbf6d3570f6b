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
      transposition_(limits.block_bytes),
      word_digest_(Digest().add_text(reducer_.word())) {}

void Collectives::run(const Call& call, Trial trial) {
  const char* const fault = fault_in(call, group_.rank(), group_.size());
  fault == nullptr ? fault_.clear() : void(fault_ = fault);
  if (reducer_.kind() == Reducer::Kind::native) {
    if (fault != nullptr) refuse();
    return run_native(group_, call);
  }
  if (reducer_.needs_nodes() && node_leaders_.empty()) node_leaders_ = group_.node_leaders();

  std::optional<Combiner> combiner;
  try {
    if (fault == nullptr) {
      combiner.emplace(reducer_, call.shape(group_.size(), node_leaders_, trial), call.input.type,
                       call.operation);
    }
  } catch (const UserError& error) {
    fault_ = error.what();
  }
  const Signature signature = combiner ? signature_of(call, trial) : kRefusal;
  Combiner* const valid = combiner ? &*combiner : nullptr;
  const bool is_done = group_.size() <= limits_.most_ranks_gathered
                           ? open_gathered(call, signature, valid)
                           : open_summed(call, signature, valid);
  if (is_done || call.input.count == 0) return;

  const std::size_t bytes = call.input.bytes();
  const bool suits_pairs = group_.size() > limits_.most_ranks_gathered && valid->is_exact() &&
                           call.collective == Collective::allreduce && is_double(call.input.type) &&
                           bytes > sizeof(double) && bytes <= limits_.most_bytes_paired;
  if (suits_pairs && allreduce_as_pairs(group_, call)) return;
  if (bytes <= sizeof OpeningRecord::operands ||
      group_.size() * bytes <= limits_.most_bytes_gathered) {
    transposition_.gather_whole(group_, call, *valid);
  } else {
    transposition_.share_out(group_, call, *valid);
  }
}

Signature Collectives::signature_of(const Call& call, Trial trial) const {
  Digest digest = word_digest_;
  const auto kind =
      static_cast<std::uint64_t>(call.root) << 32 | static_cast<unsigned>(call.collective) << 16 |
      static_cast<unsigned>(call.input.type) << 8 | static_cast<unsigned>(call.operation);
  digest.add(trial.seed, trial.index, call.input.count, kind);
  for (const int share : call.shares) digest.add(share);
  return digest.value() | 1;
}

bool Collectives::open_gathered(const Call& call, Signature signature, Combiner* combiner) {
  OpeningRecord mine{signature};
  const bool fits = combiner != nullptr && call.input.bytes() <= mine.operands.size();
  if (fits) std::copy_n(call.input.data, call.input.bytes(), mine.operands.begin());
  if (!open_by_gathering(group_, mine, records_)) refuse();
  if (fits) {
    combine_received(call, Receipt(call, group_.rank(), group_.size()), *combiner,
                     records_[0].operands.data(), sizeof mine);
  }
  return fits;
}

bool Collectives::open_summed(const Call& call, Signature signature, const Combiner* combiner) {
  const bool fits = combiner != nullptr && combiner->is_exact() && call.input.count == 1 &&
                    call.input.type == ElementType::f64 && call.collective != Collective::scan &&
                    call.collective != Collective::exscan;
  double term = 0;
  if (fits) std::memcpy(&term, call.input.data, sizeof term);
  const OpeningSum opening = open_by_summing(group_, signature, term);
  if (!opening.agreed) refuse();
  if (!fits || !opening.exact) return false;
  Receipt(call, group_.rank(), group_.size())
      .deliver(call, reinterpret_cast<const std::byte*>(&*opening.exact), 0, 1);
  return true;
}

void Collectives::refuse() const {
  throw UserError("a reduction was refused: " +
                  (fault_.empty() ? "another rank has a bad argument, or the ranks differ in their "
                                    "call, count, type, operation, root, reducer or seed"
                                  : fault_));
}

}  // namespace redscope
