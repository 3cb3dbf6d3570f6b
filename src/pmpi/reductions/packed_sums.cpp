#include "src/pmpi/reductions/packed_sums.hpp"

#include <array>
#include <bit>

namespace redscope::pmpi {
namespace {

using SumWords = std::array<std::uint64_t, sizeof(ExactSum) / 8>;
static_assert(SumWords().size() <= 128, "the two masks have a bit for each word");

constexpr auto kEmptySum = std::bit_cast<SumWords>(ExactSum());

}  // namespace

void append_packed(PackedSums& packed, std::size_t part, const ExactSum& sum) {
  const auto words = std::bit_cast<SumWords>(sum);
  std::array<std::uint64_t, kMostPackedWords> entry{part};
  std::size_t length = 3;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == kEmptySum[i]) continue;
    entry[1 + i / 64] |= std::uint64_t{1} << i % 64;
    entry[length++] = words[i];
  }
  packed.insert(packed.end(), entry.data(), entry.data() + length);
}

ExactSum PackedSumReader::take() {
  SumWords words = kEmptySum;
  std::size_t next = 3;
  for (std::size_t half = 0; half < 2; ++half) {
    for (std::uint64_t mask = rest_[1 + half]; mask != 0; mask &= mask - 1)
      words[64 * half + static_cast<std::size_t>(std::countr_zero(mask))] = rest_[next++];
  }
  rest_ = rest_.subspan(next);
  return std::bit_cast<ExactSum>(words);
}

void PackedSumReader::skip() {
  const int length = 3 + std::popcount(rest_[1]) + std::popcount(rest_[2]);
  rest_ = rest_.subspan(static_cast<std::size_t>(length));
}

}  // namespace redscope::pmpi
