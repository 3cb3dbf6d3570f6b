#include "reducers/mpi/sum_pairs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "reducers/exact/default_float_environment.hpp"
#include "reducers/numbers/two_sum.hpp"
#include "reducers/ops/lasting_handles.hpp"

namespace redscope {
namespace {

/// The library may split the array anywhere, so the digest's pair has this NaN as its `low`. A
/// sum's own NaN has no payload.
constexpr std::uint64_t kDigestMark = 0x7ff8'0000'd16e'57ed;

std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

SumPair pair_of(ArgumentDigest digest) {
  return std::bit_cast<SumPair>(std::array{digest, kDigestMark});
}

SumPair merged(const SumPair& a, const SumPair& b) {
  if (bits_of(a.low) == kDigestMark)
    return bits_of(a.high) == bits_of(b.high) ? a : pair_of(kRefusedCall);
  const auto [high, high_error] = two_sum(a.high, b.high);
  const auto [low, low_error] = two_sum(a.low, b.low);
  const auto [rest, rest_error] = two_sum(high_error, low);
  if (low_error != 0 || rest_error != 0) return {high, std::numeric_limits<double>::quiet_NaN()};
  if (rest == 0) return {high, 0};  // adding a zero would spoil a sum of -0
  const auto [total, error] = two_sum(high, rest);
  return {total, error};
}

[[gnu::noinline]] void merge_all(const SumPair* in, SumPair* sums, int count) {
  std::transform(sums, sums + count, in, sums, merged);
}

void merge_pairs(void* in, void* in_out, int* count, MPI_Datatype*) {
  const DefaultFloatEnvironment environment;
  merge_all(static_cast<const SumPair*>(in), static_cast<SumPair*>(in_out), *count);
}

std::pair<MPI_Datatype, MPI_Op> pair_handles() {
  static const std::pair made(lasting_array_type(2, MPI_UINT64_T), lasting_op(merge_pairs, true));
  return made;
}

template <class Float>
[[gnu::noinline]] void load_terms(const Call& call, std::vector<SumPair>& sums) {
  for (std::size_t i = 0; i < call.bytes() / sizeof(Float); ++i) {
    Float term = 0;
    std::memcpy(&term, call.input + i * sizeof term, sizeof term);
    sums[i].high = term;
  }
}

/// A float is rounded from the double that is odd unless it is exact, so it is rounded only once.
template <class Float>
[[gnu::noinline]] void store_sums(std::span<const SumPair> sums, std::byte* output) {
  for (auto [high, low] : sums) {
    if (sizeof(Float) < sizeof(double) && low != 0 && bits_of(high) % 2 == 0)
      high = std::nextafter(high, low * HUGE_VAL);
    const auto sum = static_cast<Float>(high);
    output = std::copy_n(reinterpret_cast<const std::byte*>(&sum), sizeof sum, output);
  }
}

}  // namespace

std::size_t PairExchange::terms_of(const Call& call) {
  return call.count * (is_complex(call.join->floats->type) ? 2 : 1);
}

bool PairExchange::exchange(const Group& group, ArgumentDigest digest, std::size_t room,
                            const Call* call) {
  sums_.assign(room + 1, {});
  sums_.back() = pair_of(digest);
  if (call != nullptr) {
    const DefaultFloatEnvironment environment;
    if (is_double(call->join->floats->type)) {
      load_terms<double>(*call, sums_);
    } else {
      load_terms<float>(*call, sums_);
    }
  }
  const auto [type, merge] = pair_handles();
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, sums_.data(), static_cast<int>(sums_.size()), type, merge,
                          group.communicator()));
  return bits_of(sums_.back().high) != kRefusedCall;
}

bool PairExchange::deliver(const Group& group, const Call& call) {
  const DefaultFloatEnvironment environment;
  const std::span sums(sums_.data(), terms_of(call));
  if (std::ranges::any_of(sums, [](const SumPair& sum) { return std::isnan(sum.low); }))
    return false;
  const ReceivedPart received(call, group.rank(), group.size());
  const std::size_t each = sums.size() / call.count;
  const std::span own = sums.subspan(received.first * each, received.count * each);
  if (is_double(call.join->floats->type)) {
    store_sums<double>(own, call.output);
  } else {
    store_sums<float>(own, call.output);
  }
  return true;
}

void prepare_sum_pairs() { pair_handles(); }

}  // namespace redscope
