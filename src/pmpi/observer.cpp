#include "src/pmpi/observer.hpp"

#include <algorithm>
#include <cfenv>

#include "analysis/observation/measurement.hpp"

namespace redscope::pmpi {
namespace {

// Chosen limits on memory and traffic, as in TrafficLimits.
constexpr std::size_t kMostBytesGathered = 1 << 15;  // over all ranks; more are measured in slices
constexpr std::size_t kAlwaysGatheredBytes = 32;     // on each rank: too few elements to slice
constexpr std::size_t kBlockBytes = 1 << 17;    // half of TrafficLimits', as results travel too
constexpr std::size_t kMostDeferred = 1 << 14;  // entries in Ledger::deferred_results

Measurement measurement_of(const Reduction& reduction) {
  return {reduction.call, *reduction.site, reduction.number_at_site,
          std::fegetround() == FE_TONEAREST};
}

/// The session must be locked.
void add_to_trace(const Reduction& reduction, TracedCall traced, std::uint64_t clock) {
  Session& session = reduction.session;
  session.clock = std::max(session.clock, clock);
  traced.site = reduction.site->id;
  traced.clock = clock;
  traced.count = reduction.call.count;
  if (reduction.number_in_trace) session.ledger.trace.finish(*reduction.number_in_trace, traced);
}

/// Measures all elements at once. The last three parameters are those of Measurement::add.
Fingerprint measure_whole(const Reduction& reduction, const RankRecords& records,
                          const Rows& results, std::size_t first_receiver,
                          std::size_t measuring_ranks) {
  std::uint64_t clock = 0;
  for (std::size_t rank = 0; rank < records.ranks; ++rank)
    clock = std::max(clock, records.header(rank).clock);
  Measurement measurement = measurement_of(reduction);
  const std::lock_guard lock(reduction.session.mutex);
  measurement.add({records.operands(), records.stride, records.ranks, results.width}, results,
                  first_receiver, 0, measuring_ranks);
  add_to_trace(reduction, measurement.traced, clock);
  return measurement.traced.fingerprint;
}

/// Every rank measures every sum, so any rank can save a full result if the job aborts.
int observe_short(const Reduction& reduction, const std::function<int()>& native) {
  const Call& call = reduction.call;
  const Group& group = reduction.group();
  const RankRecords records(reduction, 2, reduction.communicator->received);
  if (const int code = native(); code != MPI_SUCCESS) return code;
  copy_results(reduction, records.operands(group.rank()) + call.bytes());
  group.allgather(records.data + group.rank() * records.stride, records.data, records.stride);
  measure_whole(reduction, records,
                {records.operands() + call.bytes(), records.stride, group.size(), call.count}, 0,
                group.size());
  return MPI_SUCCESS;
}

/// Each rank measures its slice of the elements, block by block.
int observe_long(const Reduction& reduction, const std::function<int()>& native) {
  const Call& call = reduction.call;
  const Group& group = reduction.group();
  const std::size_t ranks = group.size();
  const std::size_t size = call.element_bytes();
  const std::size_t block = std::min((call.count + ranks - 1) / ranks, kBlockBytes / size);
  const std::size_t round = ranks * block;
  const std::size_t padded_bytes = (call.count + round - 1) / round * round * size;
  std::vector<std::byte> rows(2 * padded_bytes);
  std::copy_n(call.input, call.bytes(), rows.begin());
  if (const int code = native(); code != MPI_SUCCESS) return code;
  copy_results(reduction, &rows[padded_bytes]);

  std::vector<std::byte>& received = reduction.communicator->received;
  received.resize(2 * round * size);
  Measurement measurement = measurement_of(reduction);
  for (std::size_t at = 0; at < call.count; at += round) {
    const std::size_t first = std::min(at + group.rank() * block, call.count);
    const Rows operands{received.data(), block * size, ranks, std::min(block, call.count - first)};
    const Rows results{&received[round * size], operands.stride, ranks, operands.width};
    group.alltoall(&rows[at * size], operands.data, operands.stride);
    group.alltoall(&rows[padded_bytes + at * size], results.data, results.stride);
    const std::lock_guard lock(reduction.session.mutex);
    measurement.add(operands, results, 0, first, 1);
  }
  auto clock = static_cast<std::int64_t>(reduction.clock);
  check_mpi(PMPI_Allreduce(MPI_IN_PLACE, &clock, 1, MPI_INT64_T, MPI_MAX, group.communicator()));
  check_mpi(PMPI_Allreduce(MPI_IN_PLACE, &measurement.traced.fingerprint, sizeof(Fingerprint) / 8,
                           MPI_UINT64_T, MPI_SUM, group.communicator()));
  const std::lock_guard lock(reduction.session.mutex);
  add_to_trace(reduction, measurement.traced, static_cast<std::uint64_t>(clock));
  return MPI_SUCCESS;
}

}  // namespace

RankRecords::RankRecords(const Reduction& reduction, std::size_t rows,
                         std::vector<std::byte>& buffer)
    : stride(stride_for(reduction.call, rows)), ranks(reduction.group().size()) {
  buffer.resize(ranks * stride);
  data = buffer.data();
  const std::size_t rank = reduction.group().rank();
  new (data + rank * stride)
      RecordHeader{reduction.site->id, reduction.clock & kDigestMask, reduction.choice};
  std::copy_n(reduction.call.input, reduction.call.bytes(), operands(rank));
}

void copy_results(const Reduction& reduction, std::byte* row) {
  const Call& call = reduction.call;
  const ReceivedPart received(call, reduction.group().rank(), reduction.group().size());
  const std::size_t size = call.element_bytes();
  std::copy_n(call.output, received.count * size, row + received.first * size);
}

int observe_blocking(const Reduction& reduction, const std::function<int()>& native) {
  const std::size_t bytes = reduction.call.bytes();
  const bool is_short =
      bytes <= kAlwaysGatheredBytes || bytes * reduction.group().size() <= kMostBytesGathered;
  return is_short ? observe_short(reduction, native) : observe_long(reduction, native);
}

void observe_gathered(const Reduction& reduction, const RankRecords& records, std::byte* results) {
  const bool is_allreduce = reduction.call.collective == Collective::allreduce;
  const Fingerprint fingerprint =
      measure_whole(reduction, records, {results, 0, 1, reduction.call.count},
                    reduction.group().rank(), is_allreduce ? records.ranks : 1);
  if (!is_allreduce) return;
  const std::lock_guard lock(reduction.session.mutex);
  auto& deferred = reduction.session.ledger.deferred_results;
  const std::pair key(records.header(0).site, reduction.communicator->identity);
  if (deferred.size() < kMostDeferred || deferred.contains(key))
    deferred[key] += fingerprint.results;
}

}  // namespace redscope::pmpi
