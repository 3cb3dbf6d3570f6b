#include "src/pmpi/reductions/rebuilt_sums.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "reducers/ops/lasting_handles.hpp"

namespace redscope::pmpi {
namespace {

/// So few ExactSums fit one eager message, which is cheaper than asking which parts need them.
constexpr std::size_t kFewParts = 4;
constexpr std::size_t kSumsPerRound = 1024;  // a chosen limit on the buffers

void merge_exact_sums(void* in, void* in_out, int* count, MPI_Datatype*) {
  for (int i = 0; i < *count; ++i)
    static_cast<ExactSum*>(in_out)[i] += static_cast<const ExactSum*>(in)[i];
}

std::pair<MPI_Datatype, MPI_Op> exact_sum_handles() {
  static const std::pair made(lasting_array_type(sizeof(ExactSum) / 8, MPI_UINT64_T),
                              lasting_op(merge_exact_sums, true));
  return made;
}

/// One rank's operands, which must be asked for in order.
struct OperandReader {
  PackedSumReader sums;
  const std::byte* operands;
  std::size_t size;

  template <class Real>
  [[nodiscard]] Real operand(std::size_t part) const {
    Real value = 0;
    std::memcpy(&value, operands + part * size, sizeof value);
    return value;
  }

  void add_to(ExactSum& total, std::size_t part) {
    if (sums.is_at(part)) {
      total += sums.take();
    } else if (size == sizeof(double)) {
      total += operand<double>(part);
    } else {
      total += operand<float>(part);
    }
  }
};

/// Where this rank's result for a part goes; null if it gets none.
std::byte* result_place(const Call& call, const ReceivedPart& received, std::size_t part) {
  const std::size_t at = part * part_bytes(call) - received.first * call.element_bytes();
  return at < received.count * call.element_bytes() ? call.output + at : nullptr;
}

void keep_total(Reduction& reduction, std::size_t part, const ExactSum& total) {
  if (!reduction.is_measured()) return;
  const bool is_single = part_bytes(reduction.call) == sizeof(float);
  reduction.exact_totals.push_back(
      {part, total.rounded(is_single ? FloatType::f32 : FloatType::f64)});
}

void add_up_records(Reduction& reduction, const RankRecords& records) {
  const Call& call = reduction.call;
  const ReceivedPart received(call, reduction.group().rank(), records.ranks);
  const CallShape shape = reduction.shape();
  Combiner combiner(reduction.session.reducer(ReducerChoice::fixed), shape, *call.join);
  combine_received(call, received, combiner, records.operands(), records.stride);

  std::vector<OperandReader> ranks;
  ranks.reserve(records.ranks);
  for (std::size_t rank = 0; rank < records.ranks; ++rank) {
    ranks.push_back(
        {PackedSumReader(records.packed_sums(rank)), records.operands(rank), part_bytes(call)});
  }
  const auto next_part = [&] {
    std::size_t part = SIZE_MAX;
    for (const OperandReader& rank : ranks) {
      if (!rank.sums.is_done()) part = std::min(part, rank.sums.part());
    }
    return part;
  };
  for (std::size_t part = next_part(); part != SIZE_MAX; part = next_part()) {
    std::byte* const place = result_place(call, received, part);
    ExactSum total;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      ranks[rank].add_to(total, part);
      if (place != nullptr && rank + 1 == received.contributors)
        store_rounded(total, part_bytes(call), place);
    }
    keep_total(reduction, part, total);
  }
}

/// On few ranks, gathering packed sums takes half as long as an allreduce of ExactSums. Returns
/// false on all ranks if a rank's sums did not fit its record.
bool reduce_by_gathering(Reduction& reduction) {
  const Group& group = reduction.group();
  const std::size_t parts = parts_in(reduction.call);
  if (parts > kFewParts || group.size() > TrafficLimits().most_ranks_gathered) return false;
  const std::size_t room = 8 + 12 * parts;  // a lone sum may span 700 bits
  const RankRecords records(reduction, reduction.communicator->gathered_sums, room);
  group.allgather(records.data + group.rank() * records.stride, records.data, records.stride);
  for (std::size_t rank = 0; rank < records.ranks; ++rank) {
    if (records.packed_length(rank) > room) return false;
  }
  add_up_records(reduction, records);
  return true;
}

/// The parts to add up as ExactSums, the same on all ranks. Collective.
std::vector<std::size_t> agree_on_parts(const Reduction& reduction) {
  const std::size_t count = parts_in(reduction.call);
  std::vector<std::size_t> parts;
  if (count <= kFewParts) {
    parts.resize(count);
    std::iota(parts.begin(), parts.end(), 0);
    return parts;
  }

  const auto bitwise_or = [&](std::uint64_t* words, std::size_t length) {
    check_mpi(PMPI_Allreduce(MPI_IN_PLACE, words, static_cast<int>(length), MPI_UINT64_T, MPI_BOR,
                             reduction.group().communicator()));
  };
  std::uint64_t has_any = reduction.rebuilt.sums.size();
  if (count > 64) {  // one word may show that the long mask below need not travel
    bitwise_or(&has_any, 1);
    if (has_any == 0) return parts;
  }
  std::vector<std::uint64_t> mask((count + 63) / 64);
  for (PackedSumReader reader(reduction.rebuilt.sums); !reader.is_done(); reader.skip())
    mask[reader.part() / 64] |= std::uint64_t{1} << reader.part() % 64;
  bitwise_or(mask.data(), mask.size());
  for (std::size_t word = 0; word < mask.size(); ++word) {
    for (std::uint64_t rest = mask[word]; rest != 0; rest &= rest - 1)
      parts.push_back(64 * word + static_cast<std::size_t>(std::countr_zero(rest)));
  }
  return parts;
}

/// Replaces this rank's sums for these parts by its results. Collective.
void reduce_exact_sums(Reduction& reduction, std::span<const std::size_t> parts,
                       std::vector<ExactSum>& sums) {
  const auto reduce = [&](auto collective, std::vector<ExactSum>& in_place) {
    const auto [type, merge] = exact_sum_handles();
    check_mpi(collective(MPI_IN_PLACE, in_place.data(), static_cast<int>(in_place.size()), type,
                         merge, reduction.group().communicator()));
  };
  const auto find_totals = [&](std::vector<ExactSum>& totals) {
    reduce(PMPI_Allreduce, totals);
    for (std::size_t i = 0; i < parts.size(); ++i) keep_total(reduction, parts[i], totals[i]);
  };
  if (!reduction.call.is_scan()) {
    find_totals(sums);
    return;
  }
  if (reduction.is_measured()) {
    std::vector<ExactSum> totals = sums;
    find_totals(totals);
  }
  reduce(reduction.call.collective == Collective::scan ? PMPI_Scan : PMPI_Exscan, sums);
}

/// For any number of parts and ranks. Collective.
void reduce_by_collectives(Reduction& reduction) {
  const Call& call = reduction.call;
  const std::size_t size = part_bytes(call);
  const std::vector<std::size_t> parts = agree_on_parts(reduction);
  std::vector<std::byte> results(parts.size() * size);
  OperandReader own{PackedSumReader(reduction.rebuilt.sums), call.input, size};
  for (std::size_t first = 0; first < parts.size(); first += kSumsPerRound) {
    std::vector<ExactSum> sums(std::min(kSumsPerRound, parts.size() - first));
    for (std::size_t i = 0; i < sums.size(); ++i) own.add_to(sums[i], parts[first + i]);
    reduce_exact_sums(reduction, std::span(parts).subspan(first, sums.size()), sums);
    for (std::size_t i = 0; i < sums.size(); ++i)
      store_rounded(sums[i], size, &results[(first + i) * size]);
  }
  // Only now may the output be written, as the call may be in place.
  if (parts.size() < parts_in(call))
    reduction.collectives(ReducerChoice::fixed).run(call, reduction.trial);
  const ReceivedPart received(call, reduction.group().rank(), reduction.group().size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (std::byte* const place = result_place(call, received, parts[i]))
      std::copy_n(&results[i * size], size, place);
  }
}

}  // namespace

void deliver_rebuilt_sums(const Reduction& reduction) {
  reduction.deliver_results();
  // A rebuilt sum has not taken the order that was asked for, unless that is the exact one.
  if (reduction.session.reducer(ReducerChoice::chosen).kind() == Reducer::Kind::exact)
    reduction.count_as_changed();
}

void exchange_rebuilt_sums(Reduction& reduction) {
  if (!reduce_by_gathering(reduction)) reduce_by_collectives(reduction);
  deliver_rebuilt_sums(reduction);
}

void combine_rebuilt_sums(Reduction& reduction, const RankRecords& records) {
  add_up_records(reduction, records);
  deliver_rebuilt_sums(reduction);
}

void prepare_rebuilt_sums() { exact_sum_handles(); }

}  // namespace redscope::pmpi
