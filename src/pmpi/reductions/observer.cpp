#include "src/pmpi/reductions/observer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/reductions/ledger_entry.hpp"
#include "src/pmpi/reductions/meter.hpp"
#include "src/pmpi/reductions/short_calls.hpp"

namespace redscope::pmpi {
namespace {

// Chosen limits on memory and traffic, as in TrafficLimits.
constexpr std::size_t kMostBytesGathered = 1 << 15;  // over all ranks; more are measured in slices
constexpr std::size_t kAlwaysGatheredBytes = 512;    // on each rank: too few elements to slice
constexpr std::size_t kBlockBytes = 1 << 17;     // half of TrafficLimits', as results travel too
constexpr std::size_t kMostBytesKept = 1 << 24;  // fresh pages cost as much as the checks
constexpr std::size_t kMostDeferred = 1 << 14;   // entries in Ledger::deferred_results

// MPICH changes its algorithms after five blocking reductions or broadcasts on a communicator, so
// one of ours would change the program's bits. It counts neither gathers nor non-blocking forms.

template <class T>
std::vector<T> from_all_ranks(const T& mine, const Group& group) {
  std::vector<T> all(group.size());
  group.allgather(reinterpret_cast<const std::byte*>(&mine),
                  reinterpret_cast<std::byte*>(all.data()), sizeof mine);
  return all;
}

/// Adds up the ranks' shares of the values on the first rank, which traces a blocking call.
void add_on_rank_zero(std::vector<TracedValue>& values, const Group& group) {
  const auto add = [](void* theirs, void* ours, int* count, MPI_Datatype*) {
    const DefaultFloatEnvironment environment;
    for (int i = 0; i < *count; ++i)
      static_cast<TracedValue*>(ours)[i].add(static_cast<TracedValue*>(theirs)[i]);
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;
  check_mpi(PMPI_Type_contiguous(sizeof(TracedValue) / sizeof(double), MPI_DOUBLE, &type));
  check_mpi(PMPI_Type_commit(&type));
  check_mpi(PMPI_Op_create(add, 1, &op));
  const std::vector<TracedValue> mine = values;
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(PMPI_Ireduce(mine.data(), values.data(), static_cast<int>(values.size()), type, op, 0,
                         group.communicator(), &request));
  check_mpi(PMPI_Wait(&request, MPI_STATUS_IGNORE));
  PMPI_Op_free(&op);
  PMPI_Type_free(&type);
}

/// Measures this rank's results of a non-blocking call. Returns the meter's shared digest.
std::uint64_t measure_own(const Reduction& reduction, const RankRecords& records) {
  const Call& call = reduction.call;
  std::uint64_t clock = 0;
  bool is_nearest = rounds_to_nearest(reduction.session);
  for (std::size_t rank = 0; rank < records.ranks; ++rank) {
    clock = std::max(clock, records.header(rank).clock);
    is_nearest = is_nearest && records.header(rank).rounds_to_nearest;
  }
  std::vector<std::byte> results(call.bytes());
  reduction.copy_results(results.data());
  const Weight weight{1, call.collective == Collective::allreduce ? records.ranks : 1};
  return with_meter(reduction, reduction.parts_per_kept_value(), is_nearest, [&](auto& meter) {
    meter.allow_any_rounding();  // a rank may have changed its mode since
    const std::lock_guard lock(reduction.session.mutex);
    meter.add({records.operands(), records.stride, records.ranks, call.count},
              {results.data(), 0, 1, call.count}, reduction.group().rank(), 0, weight);
    const std::uint64_t shared = meter.shared_digest();
    finish_call(reduction, std::move(meter.traced), clock);
    return shared;
  });
}

int observe_short(const Reduction& reduction, const std::function<int()>& reduce) {
  std::shared_ptr<ShortCalls>& calls = reduction.communicator->short_calls;
  if (!calls) calls = std::make_shared<ShortCalls>(reduction.session, *reduction.communicator);
  calls->note_operands(reduction);
  const int code = reduce();
  if (code == MPI_SUCCESS) calls->note_results(reduction);
  return code;
}

/// What a rank has of a row with a place for each of the call's elements.
struct PartOfRow {
  const std::byte* data;
  std::size_t first;  ///< in bytes, like the length
  std::size_t length;

  /// Some bytes of the whole row. If they are not all here, those that are go to `spare`.
  const std::byte* piece(std::size_t at, std::size_t bytes, std::byte* spare) const {
    if (first <= at && at + bytes <= first + length) return data + (at - first);
    const std::size_t from = std::max(at, first);
    const std::size_t end = std::min(at + bytes, first + length);
    if (from < end) std::copy_n(data + (from - first), end - from, spare + (from - at));
    return spare;
  }
};

/// Eight digests take the words in turn, so that the processor can work on them side by side.
std::uint64_t digest_of_bytes(const PartOfRow& row) {
  std::array<Digest, 8> digests;
  const auto add_words = [&](const std::byte* bytes) {
    for (std::size_t i = 0; i < digests.size(); ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes + i * sizeof word, sizeof word);
      digests[i].add(word);
    }
  };
  std::array<std::byte, sizeof digests> last{};
  std::size_t at = 0;
  for (; at + last.size() <= row.length; at += last.size()) add_words(row.data + at);
  add_words(row.piece(row.first + at, last.size(), last.data()));
  Digest whole;
  for (const Digest& digest : digests) whole.add(digest.value());
  return whole.value();
}

struct LongCallState {
  std::uint64_t clock;
  std::uint64_t parts_per_value;
  std::uint64_t rounds_to_nearest;
  std::uint64_t results;  ///< their digest, or 0 if the ranks' results are not all the same
};

LongCallState agree_on(LongCallState state, const Group& group) {
  for (const LongCallState& theirs : from_all_ranks(state, group)) {
    state.clock = std::max(state.clock, theirs.clock);
    state.parts_per_value = std::max(state.parts_per_value, theirs.parts_per_value);
    state.rounds_to_nearest &= theirs.rounds_to_nearest;
    if (theirs.results != state.results) state.results = 0;
  }
  return state;
}

/// Each rank measures its slice of the elements, block by block.
int observe_long(const Reduction& reduction, const std::function<int()>& reduce) {
  const Call& call = reduction.call;
  const Group& group = reduction.group();
  const std::size_t ranks = group.size();
  const std::size_t size = call.element_bytes();
  const std::size_t block =
      std::min((call.count + ranks - 1) / ranks, std::max<std::size_t>(kBlockBytes / size, 1));
  const std::size_t round = ranks * block;
  std::vector<std::byte>& received = reduction.communicator->received;
  if (received.size() < 2 * round * size) received.resize(2 * round * size);
  const auto exchange = [&](const PartOfRow& own, std::size_t at, std::byte* rows) {
    group.alltoall(own.piece(at * size, round * size, &received[round * size]), rows, block * size);
  };
  // The operands travel first, since the call may overwrite them.
  const std::size_t bytes = (call.count + round - 1) / round * round * size;
  std::vector<std::byte> transient;
  std::vector<std::byte>& slices =
      bytes <= kMostBytesKept ? reduction.communicator->slices : transient;
  if (slices.size() < bytes) slices.resize(bytes);
  for (std::size_t at = 0; at < call.count; at += round)
    exchange({call.input, 0, call.bytes()}, at, &slices[at * size]);
  if (const int code = reduce(); code != MPI_SUCCESS) return code;
  const ReceivedPart part = reduction.received();
  const PartOfRow own{reduction.results(), part.first * size, part.count * size};

  // The ranks may be at different sites, so all go by the tracing rank's blocks.
  const bool is_allreduce = call.collective == Collective::allreduce;
  const LongCallState agreed =
      agree_on({reduction.clock, reduction.parts_per_kept_value(), reduction.rounds_to_nearest,
                is_allreduce ? digest_of_bytes(own) | 1 : 0},
               group);
  // The results of an allreduce need to travel only if some rank has other ones.
  const bool are_alike = agreed.results != 0;
  const auto measure_slices = [&](auto& meter) {
    for (std::size_t at = 0; at < call.count; at += round) {
      const std::size_t first = std::min(at + group.rank() * block, call.count);
      const Rows operands{&slices[at * size], block * size, ranks,
                          std::min(block, call.count - first)};
      if (!are_alike) exchange(own, at, received.data());
      const Rows results = are_alike
                               ? Rows{const_cast<std::byte*>(own.data) + first * size,
                                      operands.stride, 1, operands.width}
                               : Rows{received.data(), operands.stride, ranks, operands.width};
      const std::lock_guard lock(reduction.session.mutex);
      meter.add(operands, results, 0, first);
    }
    return std::move(meter.traced);
  };
  TracedCall traced =
      with_meter(reduction, agreed.parts_per_value, agreed.rounds_to_nearest != 0, measure_slices);
  if (agreed.parts_per_value > 0) add_on_rank_zero(traced.values, group);
  Fingerprint& fingerprint = traced.fingerprint;
  for (const Fingerprint& slice : from_all_ranks(std::exchange(fingerprint, {}), group))
    fingerprint += slice;
  const std::lock_guard lock(reduction.session.mutex);
  finish_call(reduction, std::move(traced), agreed.clock);
  return MPI_SUCCESS;
}

}  // namespace

int observe_blocking(const Reduction& reduction, const std::function<int()>& reduce) {
  const std::size_t bytes = reduction.call.bytes();
  const bool is_short = bytes <= std::max(kAlwaysGatheredBytes, reduction.join->most_bytes_whole) ||
                        bytes * reduction.group().size() <= kMostBytesGathered;
  return is_short ? observe_short(reduction, reduce) : observe_long(reduction, reduce);
}

void observe_gathered(const Reduction& reduction, const RankRecords& records) {
  const std::uint64_t shared = measure_own(reduction, records);
  if (reduction.call.collective != Collective::allreduce) return;
  const std::lock_guard lock(reduction.session.mutex);
  auto& deferred = reduction.session.ledger.deferred_results;
  // Identities alone can collide: that of world rank 1 on its own is that of MPI_COMM_WORLD.
  const std::pair key(records.header(0).site,
                      Digest().add(reduction.communicator->identity, records.ranks).value());
  if (deferred.size() < kMostDeferred || deferred.contains(key)) deferred[key] += shared;
}

}  // namespace redscope::pmpi
