#include "src/pmpi/reductions/rebuilt_operands.hpp"

#include <algorithm>
#include <cstring>

namespace redscope::pmpi {
namespace {

/// The runtime is asked about this much of an array at once, to skip the stretches without sums.
constexpr std::size_t kBytesAskedAtOnce = 1 << 12;

/// By their bits, since comparing floats may trap or take a subnormal for zero.
template <class Bits>
bool has_nonzero_bits(const std::byte* parts, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += sizeof(Bits)) {
    Bits part = 0;
    std::memcpy(&part, parts + at, sizeof part);
    if (static_cast<Bits>(part << 1) != 0) return true;
  }
  return false;
}

}  // namespace

void store_rounded(const ExactSum& sum, std::size_t bytes, std::byte* place) {
  const auto store = [&](auto value) { std::memcpy(place, &value, sizeof value); };
  if (bytes == sizeof(double)) {
    store(sum.rounded());
  } else {
    store(sum.rounded_float());
  }
}

RebuiltOperands::RebuiltOperands(const compiled::Operands* runtime, const Call& call) {
  const std::size_t size = part_bytes(call);
  const auto has_nonzero =
      size == sizeof(double) ? has_nonzero_bits<std::uint64_t> : has_nonzero_bits<std::uint32_t>;
  const auto note_plain = [&](std::size_t at, std::size_t bytes) {
    lacks_a_sum = lacks_a_sum || has_nonzero(call.input + at, bytes);
  };
  if (runtime == nullptr || !runtime->may_have_sums(call.input, call.bytes())) {
    note_plain(0, call.bytes());
    return;
  }
  ExactSum sum;
  for (std::size_t first = 0; first < call.bytes(); first += kBytesAskedAtOnce) {
    const std::size_t bytes = std::min(kBytesAskedAtOnce, call.bytes() - first);
    if (bytes < call.bytes() && !runtime->may_have_sums(call.input + first, bytes)) {
      note_plain(first, bytes);
      continue;
    }
    for (std::size_t at = first; at < first + bytes; at += size) {
      if (!runtime->add_sum_behind(call.input + at, size, sum)) {
        note_plain(at, size);
        continue;
      }
      if (rounded.empty()) rounded.assign(call.input, call.input + call.bytes());
      store_rounded(sum, size, &rounded[at]);
      append_packed(sums, at / size, sum);
      sum.clear();
    }
  }
}

bool RebuiltOperands::fit_in(std::size_t words) {
  if (sums.size() <= words) return true;
  std::size_t kept = 0;
  for (PackedSumReader reader(sums);; reader.skip()) {
    const std::size_t start_of_sum = sums.size() - reader.words_left();
    if (start_of_sum > words) break;
    kept = start_of_sum;
  }
  sums.resize(kept);
  return false;
}

void RebuiltOperands::drop_changed(const Call& call) {
  const std::size_t size = part_bytes(call);
  PackedSums kept;
  for (PackedSumReader reader(sums); !reader.is_done();) {
    const std::size_t part = reader.part();
    const ExactSum sum = reader.take();
    if (std::memcmp(call.input + part * size, &rounded[part * size], size) == 0)
      append_packed(kept, part, sum);
  }
  sums = std::move(kept);
}

}  // namespace redscope::pmpi
