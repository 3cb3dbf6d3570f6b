#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reducers/exact/exact_sum.hpp"

namespace redscope::pmpi {

/// The exact sums of some parts of a call, in the order of the parts. Only the words in which a sum
/// differs from an empty one are kept, so a usual sum takes a tenth of its size.
using PackedSums = std::vector<std::uint64_t>;

/// A part, two words that tell which of the sum's words follow, and all of those.
inline constexpr std::size_t kMostPackedWords = 3 + sizeof(ExactSum) / 8;

void append_packed(PackedSums& packed, std::size_t part, const ExactSum& sum);

class PackedSumReader {
 public:
  explicit PackedSumReader(std::span<const std::uint64_t> packed) : rest_(packed) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  [[nodiscard]] bool is_at(std::size_t part) const { return !is_done() && rest_[0] == part; }
  [[nodiscard]] std::size_t part() const { return rest_[0]; }
  [[nodiscard]] std::size_t words_left() const { return rest_.size(); }

  /// Both move on to the next sum.
  ExactSum take();
  void skip();

 private:
  std::span<const std::uint64_t> rest_;
};

}  // namespace redscope::pmpi
