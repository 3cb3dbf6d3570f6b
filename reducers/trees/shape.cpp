#include "reducers/trees/shape.hpp"

#include <algorithm>

namespace redscope {

std::size_t Shape::height() const {
  return fold([](std::size_t) { return std::size_t{0}; },
              [](std::size_t left, std::size_t right) { return 1 + std::max(left, right); });
}

Shape left_to_right(std::size_t leaves) {
  // After the first leaf, a leaf and a join take turns.
  const std::size_t steps = 2 * std::max<std::size_t>(leaves, 1) - 1;
  std::vector<std::uint64_t> words(steps / 64 + 1, 0x5555555555555555);
  words.front() &= ~std::uint64_t{1};
  words.back() &= (std::uint64_t{1} << steps % 64) - 1;
  return {(steps + 1) / 2, std::move(words)};
}

}  // namespace redscope
