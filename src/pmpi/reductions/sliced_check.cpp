#include "src/pmpi/reductions/sliced_check.hpp"

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/reductions/ledger_entry.hpp"
#include "src/pmpi/reductions/meter.hpp"

namespace redscope::pmpi {
namespace {

/// The slice's traced values follow.
struct SliceFinding {
  Fingerprint fingerprint;
  double total, result;
};

}  // namespace

SlicedCheck::SlicedCheck(std::shared_ptr<Reduction> reduction)
    : reduction_(std::move(reduction)),
      call_(reduction_->call),
      members_(reduction_->communicator->members),
      rank_(reduction_->group().rank()),
      slice_((call_.count + members_.size() - 1) / members_.size()),
      sent_(members_.size() * slice_ * call_.element_bytes()),
      operands_(sent_.size()),
      messages_(reduction_->session) {
  std::copy_n(call_.input, call_.bytes(), sent_.begin());
}

int SlicedCheck::start(MPI_Request* request) {
  const auto bytes = static_cast<int>(slice_ * call_.element_bytes());
  return PMPI_Ialltoall(sent_.data(), bytes, MPI_BYTE, operands_.data(), bytes, MPI_BYTE,
                        reduction_->group().communicator(), request);
}

SlicedCheck::Range SlicedCheck::slice_of(std::size_t rank) const {
  return {std::min(rank * slice_, call_.count), std::min((rank + 1) * slice_, call_.count)};
}

SlicedCheck::Range SlicedCheck::values_of(std::size_t rank) const {
  const auto [first, end] = slice_of(rank);
  if (parts_per_value_ == 0 || first == end) return {0, 0};
  const std::size_t parts = parts_in(call_) / call_.count;
  return {first * parts / parts_per_value_, (end * parts - 1) / parts_per_value_ + 1};
}

std::size_t SlicedCheck::finding_bytes(std::size_t rank) const {
  const auto [first, end] = values_of(rank);
  return sizeof(SliceFinding) + (end - first) * sizeof(TracedValue);
}

void SlicedCheck::exchange_results(std::vector<SpreadHeader> headers) {
  headers_ = std::move(headers);
  headers_[rank_].rounds_to_nearest &= rounds_to_nearest(reduction_->session);
  reduction_->copy_results(sent_.data());
  results_.resize(sent_.size());
  const std::size_t size = call_.element_bytes();
  // What one rank has received of another's slice, given where the slice is.
  const auto shared = [&](const ReceivedPart& received, std::size_t checker, std::byte* slice) {
    const auto [first, end] = slice_of(checker);
    const std::size_t from = std::clamp(received.first, first, end);
    const std::size_t to = std::clamp(received.first + received.count, first, end);
    return std::span(slice + (from - first) * size, (to - from) * size);
  };
  const ReceivedPart own = reduction_->received();
  for (std::size_t rank = 0; rank < members_.size(); ++rank) {
    const std::size_t row = rank * slice_ * size;
    messages_.receive(shared({call_, rank, members_.size()}, rank_, &results_[row]), members_[rank],
                      OwnMessages::Kind::results, headers_[rank].serial);
    messages_.send(shared(own, rank, &sent_[row]), members_[rank], OwnMessages::Kind::results,
                   headers_[rank_].serial);
  }
}

void SlicedCheck::measure_slice() {
  bool is_nearest = true;
  for (const SpreadHeader& header : headers_) {
    is_nearest = is_nearest && header.rounds_to_nearest;
    parts_per_value_ = std::max<std::uint64_t>(parts_per_value_, header.parts_per_value);
  }
  const Range slice = slice_of(rank_);
  const auto rows_in = [&](std::vector<std::byte>& buffer) {
    return Rows{buffer.data(), slice_ * call_.element_bytes(), members_.size(),
                slice.end - slice.first};
  };
  with_meter(*reduction_, parts_per_value_, is_nearest, [&](auto& meter) {
    const std::lock_guard lock(reduction_->session.mutex);
    meter.allow_any_rounding();  // a rank may have changed its mode since
    meter.add(rows_in(operands_), rows_in(results_), 0, slice.first);
    traced_ = std::move(meter.traced);
  });
  for (std::vector<std::byte>* const buffer : {&sent_, &operands_, &results_})
    *buffer = std::vector<std::byte>();
}

void SlicedCheck::exchange_findings() {
  const std::size_t tracer = tracing_rank(call_, members_.size());
  const auto [first, end] = values_of(rank_);
  sent_.resize(finding_bytes(rank_));
  new (sent_.data()) SliceFinding{traced_->fingerprint, traced_->total, traced_->result};
  std::ranges::copy(std::as_bytes(std::span(traced_->values).subspan(first, end - first)),
                    sent_.begin() + sizeof(SliceFinding));
  messages_.send(sent_, members_[tracer], OwnMessages::Kind::findings, headers_[rank_].serial);
  for (std::size_t rank = 0; rank_ == tracer && rank < members_.size(); ++rank) {
    messages_.receive(findings_.emplace_back(finding_bytes(rank)), members_[rank],
                      OwnMessages::Kind::findings, headers_[rank].serial);
  }
}

[[gnu::noinline]] void SlicedCheck::add_up_findings() {
  traced_->fingerprint = {};
  std::ranges::fill(traced_->values, TracedValue{});
  for (std::size_t rank = 0; rank < findings_.size(); ++rank) {
    const auto& found = *reinterpret_cast<const SliceFinding*>(findings_[rank].data());
    const auto* value = reinterpret_cast<const TracedValue*>(&found + 1);
    traced_->fingerprint += found.fingerprint;
    if (rank == 0) std::tie(traced_->total, traced_->result) = std::tie(found.total, found.result);
    const auto [first, end] = values_of(rank);
    for (std::size_t i = first; i < end; ++i) traced_->values[i].add(*value++);
  }
}

bool SlicedCheck::advance() {
  if (!messages_.are_done()) return false;
  if (!traced_) {
    measure_slice();
    exchange_findings();
    if (!messages_.are_done()) return false;
  }
  if (!findings_.empty()) {
    const DefaultFloatEnvironment environment;
    add_up_findings();
  }
  const std::lock_guard lock(reduction_->session.mutex);
  finish_call(*reduction_, std::move(*traced_),
              std::ranges::max(headers_, {}, &SpreadHeader::clock).clock);
  return true;
}

}  // namespace redscope::pmpi
