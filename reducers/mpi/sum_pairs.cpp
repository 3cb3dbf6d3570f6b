#include "reducers/mpi/sum_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "reducers/exact/default_float_environment.hpp"
#include "reducers/numbers/two_sum.hpp"
#include "reducers/ops/lasting_handles.hpp"

namespace redscope {
namespace {

void merge_pairs(void* in, void* in_out, int* count, MPI_Datatype*) {
  const DefaultFloatEnvironment environment;
  auto* const sums = static_cast<SumPair*>(in_out);
  std::transform(sums, sums + *count, static_cast<const SumPair*>(in), sums, sum_of_pairs);
}

std::pair<MPI_Datatype, MPI_Op> pair_handles() {
  static const std::pair made(lasting_array_type(2, MPI_DOUBLE), lasting_op(merge_pairs, true));
  return made;
}

}  // namespace

[[gnu::noinline]] SumPair sum_of_pairs(const SumPair& a, const SumPair& b) {
  const auto [high, high_error] = two_sum(a.high, b.high);
  const auto [low, low_error] = two_sum(a.low, b.low);
  const auto [rest, rest_error] = two_sum(high_error, low);
  if (low_error != 0 || rest_error != 0) return {high, std::numeric_limits<double>::quiet_NaN()};
  if (rest == 0) return {high, 0};  // adding a zero would spoil a sum of -0
  const auto [total, error] = two_sum(high, rest);
  return {total, error};
}

bool allreduce_as_pairs(const Group& group, const Call& call) {
  const auto* const terms = reinterpret_cast<const double*>(call.input);
  std::vector<SumPair> sums(call.bytes() / sizeof(double));
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i].high = terms[i];
  const auto [type, merge] = pair_handles();
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), type, merge,
                          group.communicator()));
  if (std::ranges::any_of(sums, [](const SumPair& sum) { return std::isnan(sum.low); }))
    return false;
  std::ranges::transform(sums, reinterpret_cast<double*>(call.output), &SumPair::high);
  return true;
}

void prepare_sum_pairs() { pair_handles(); }

}  // namespace redscope
