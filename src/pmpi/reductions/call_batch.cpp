#include "src/pmpi/reductions/call_batch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace redscope::pmpi {
namespace {

// Chosen limits. A full batch has enough calls to pay for a message to each rank.
constexpr std::size_t kCallsInBatch = 256;
constexpr std::size_t kCallsForEachRank = 16;
constexpr std::size_t kBytesForEachRank = 1 << 15;
constexpr std::size_t kBytesOfAllRanks = 1 << 27;  // one rank checks a communicator's last batch

/// What the rank that checks a call tells the one that traces it. The values follow.
struct Finding {
  Fingerprint fingerprint;
  double total, result;
  std::uint16_t is_single, knows_results, is_float_sum, may_be_incidental;
};

std::size_t finding_bytes(const ShortCall& head) {
  return sizeof(Finding) + head.kept_values * sizeof(TracedValue);
}

void write_finding(const TracedCall& call, std::byte* place) {
  new (place) Finding{call.fingerprint,   call.total,        call.result,           call.is_single,
                      call.knows_results, call.is_float_sum, call.may_be_incidental};
  std::ranges::copy(std::as_bytes(std::span(call.values)), place + sizeof(Finding));
}

TracedCall read_finding(const ShortCall& head, const std::byte* place) {
  const auto& found = *reinterpret_cast<const Finding*>(place);
  const auto* const values = reinterpret_cast<const TracedValue*>(place + sizeof found);
  return {.fingerprint = found.fingerprint,
          .total = found.total,
          .result = found.result,
          .is_single = found.is_single != 0,
          .knows_results = found.knows_results != 0,
          .values = {values, values + head.kept_values},
          .is_float_sum = found.is_float_sum != 0,
          .may_be_incidental = found.may_be_incidental != 0};
}

std::byte* with_room(std::vector<std::byte>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) buffer.resize(2 * bytes);
  return buffer.data();
}

}  // namespace

void CallBatch::Pieces::set_offsets() {
  offsets.resize(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), 0);
}

std::size_t CallBatch::Pieces::total() const {
  return static_cast<std::size_t>(offsets.back()) + static_cast<std::size_t>(lengths.back());
}

/// Each rank gets the calls whose records start in its part of the bytes.
void CallBatch::share_out(const Group& group) {
  shares_.lengths.assign(ranks_, 0);
  findings_of_ranks_.lengths.assign(ranks_, 0);
  std::size_t rank = 0;
  for_each_record(records(), [&](std::size_t at, const ShortCall& head) {
    while (at * ranks_ >= (rank + 1) * length_) ++rank;
    shares_.lengths[rank] += static_cast<int>(head.bytes);
    findings_of_ranks_.lengths[rank] += static_cast<int>(finding_bytes(head));
  });
  rows_.lengths.assign(ranks_, shares_.lengths[group.rank()]);
  for (Pieces* const pieces : {&shares_, &rows_, &findings_of_ranks_}) pieces->set_offsets();
  check_mpi(MPI_Alltoallv(records_.data(), shares_.lengths.data(), shares_.offsets.data(), MPI_BYTE,
                          with_room(received_, rows_.total() + 1), rows_.lengths.data(),
                          rows_.offsets.data(), MPI_BYTE, group.communicator()));
}

CallBatch::Notice CallBatch::check(const Group& group, Handler& handler) {
  share_out(group);
  const auto share = static_cast<std::size_t>(rows_.lengths[0]);
  std::size_t found = 0;
  handler.begin();
  for_each_record({received_.data(), share}, [&](std::size_t at, const ShortCall& head) {
    const TracedCall call = handler.check({&received_[at], share, ranks_});
    write_finding(call, with_room(own_findings_, found + finding_bytes(head)) + found);
    found += finding_bytes(head);
  });
  handler.end();

  const bool is_tracer = group.rank() == 0;
  const std::byte* finding = with_room(received_, is_tracer ? findings_of_ranks_.total() : 0);
  check_mpi(MPI_Gatherv(own_findings_.data(), static_cast<int>(found), MPI_BYTE, received_.data(),
                        findings_of_ranks_.lengths.data(), findings_of_ranks_.offsets.data(),
                        MPI_BYTE, 0, group.communicator()));
  Notice notice;
  if (is_tracer) {
    handler.begin();
    for_each_record(records(), [&](std::size_t, const ShortCall& head) {
      handler.trace(head, read_finding(head, finding));
      finding += finding_bytes(head);
    });
    notice = handler.notice();
    handler.end();
  }
  // A blocking broadcast would make MPICH change its algorithms earlier.
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibcast(&notice, sizeof notice, MPI_BYTE, 0, group.communicator(), &request));
  check_mpi(MPI_Wait(&request, MPI_STATUS_IGNORE));
  start_at(first_call_ + calls_);
  return notice;
}

/// Batches grow slowly, so that the checks are never more than a ninth of the calls behind.
void CallBatch::start_at(std::uint64_t call) {
  first_call_ = call;
  calls_ = length_ = 0;
  most_calls_ = std::min<std::size_t>(first_call_ / 8 + 1,
                                      std::max(kCallsInBatch, kCallsForEachRank * ranks_));
  most_bytes_ = std::min(ranks_ * kBytesForEachRank, kBytesOfAllRanks / ranks_);
}

}  // namespace redscope::pmpi
