#include "reducers/mpi/collectives.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "reducers/mpi/native.hpp"
#include "reducers/mpi/term_forecast.hpp"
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

[[gnu::flatten]] void Collectives::run(const Call& call, Trial trial) {
  const char* const problem = argument_error(call, group_.rank(), group_.size());
  error_.clear();
  if (problem != nullptr) error_ = problem;
  if (reducer_.kind() == Reducer::Kind::native) {
    if (problem != nullptr) refuse();
    return run_native(group_, call);
  }
  if (reducer_.needs_nodes() && node_leaders_.empty()) node_leaders_ = group_.node_leaders();

  const CallShape shape = call.shape(group_.size(), node_leaders_, trial);
  std::optional<Combiner> combiner;
  try {
    if (problem == nullptr) combiner.emplace(reducer_, shape, *call.join);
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
  for (const int share : call.shares) digest.add(share);
  // A sum, so that the processor can hash the numbers side by side.
  const std::uint64_t start = digest.value();
  const auto hash = [&](std::uint64_t number, int place) {
    return Digest().add(number + std::rotl(start, place)).value();
  };
  return (hash(trial.seed, 0) + hash(trial.index, 16) +
          hash(call.count ^ call.element_bytes() << 48, 32) + hash(kind, 48)) |
         1;  // never kRefusedCall
}

bool Collectives::start_by_gathering(const Call& call, ArgumentDigest digest, Combiner* combiner) {
  records_.resize(group_.size());
  HandshakeRecord& mine = records_[group_.rank()];
  mine.digest = digest;
  const bool fits = combiner != nullptr && call.bytes() <= mine.operands.size();
  if (fits) std::copy_n(call.input, call.bytes(), mine.operands.begin());
  if (!handshake_by_gathering(group_, records_)) refuse();
  if (fits) {
    combine_received(call, ReceivedPart(call, group_.rank(), group_.size()), *combiner,
                     records_[0].operands.data(), sizeof mine);
  }
  return fits;
}

[[gnu::noinline]] bool Collectives::start_by_summing(const Call& call, ArgumentDigest digest,
                                                     const Combiner* combiner) {
  const std::size_t terms = combiner != nullptr && combiner->is_exact() ? terms_to_pair(call) : 0;
  TermForecast& forecast = TermForecast::of(group_.communicator());
  const std::size_t room = forecast.room();
  if (!pairs_.exchange(group_, digest, room, terms > 0 && terms <= room ? &call : nullptr))
    refuse();
  forecast.note(terms);
  if (terms > room) pairs_.exchange(group_, digest, terms, &call);
  return terms > 0 && pairs_.deliver(group_, call);
}

std::size_t Collectives::terms_to_pair(const Call& call) const {
  const std::size_t terms = PairExchange::terms_of(call);
  // Pairs give every rank every sum. That is wasteful for a long reduce or reduce-scatter.
  const bool suits = call.collective == Collective::allreduce ||
                     (!call.is_scan() && terms <= TermForecast::kUsualRoom);
  return suits && terms * sizeof(double) <= std::max(limits_.most_bytes_paired, sizeof(double))
             ? terms
             : 0;
}

void Collectives::refuse() const {
  throw UserError("a reduction was refused: " +
                  (error_.empty() ? "another rank has a bad argument, or the ranks differ in their "
                                    "call, count, type, operation, root, reducer or seed"
                                  : error_));
}

}  // namespace redscope
