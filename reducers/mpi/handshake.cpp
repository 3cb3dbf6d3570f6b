#include "reducers/mpi/handshake.hpp"

#include <algorithm>
#include <cmath>

#include "reducers/exact/default_float_environment.hpp"
#include "reducers/mpi/sum_pairs.hpp"
#include "reducers/ops/lasting_handles.hpp"

namespace redscope {
namespace {

struct DigestAndSum {
  ArgumentDigest digest;
  SumPair sum;
};

DigestAndSum merged(const DigestAndSum& a, const DigestAndSum& b) {
  return {a.digest == b.digest ? a.digest : kRefusedCall, sum_of_pairs(a.sum, b.sum)};
}

void merge_handshakes(void* in, void* in_out, int* count, MPI_Datatype*) {
  const DefaultFloatEnvironment environment;
  auto* const sums = static_cast<DigestAndSum*>(in_out);
  std::transform(sums, sums + *count, static_cast<const DigestAndSum*>(in), sums, merged);
}

std::pair<MPI_Datatype, MPI_Op> handshake_handles() {
  static const std::pair made(lasting_array_type(sizeof(DigestAndSum) / 8, MPI_UINT64_T),
                              lasting_op(merge_handshakes, true));
  return made;
}

}  // namespace

void prepare_handshakes() {
  handshake_handles();
  prepare_sum_pairs();
}

bool handshake_by_gathering(const Group& group, const HandshakeRecord& mine,
                            std::vector<HandshakeRecord>& all) {
  all.resize(group.size());
  group.allgather(reinterpret_cast<const std::byte*>(&mine),
                  reinterpret_cast<std::byte*>(all.data()), sizeof mine);
  return mine.digest != kRefusedCall &&
         std::all_of(all.begin(), all.end(),
                     [&](const auto& theirs) { return theirs.digest == mine.digest; });
}

HandshakeSum handshake_by_summing(const Group& group, ArgumentDigest digest, double term) {
  const auto [type, merge] = handshake_handles();
  DigestAndSum all{digest, {term, 0}};
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &all, 1, type, merge, group.communicator()));
  HandshakeSum handshake{all.digest != kRefusedCall, std::nullopt};
  if (!std::isnan(all.sum.low)) handshake.exact = all.sum.high;
  return handshake;
}

}  // namespace redscope
