#pragma once

#include <cstddef>
#include <vector>

namespace redscope {

/// A list that may grow very long. A vector takes three times its size while it grows, and a
/// deque's blocks are so small that it is slow to fill and to index.
template <class Item>
class BlockList {
 public:
  static constexpr std::size_t kBlockItems = 1 << 20;

  BlockList() = default;
  explicit BlockList(const Item& first) { push_back(first); }

  void push_back(const Item& item) {
    if (empty() || blocks_.back().size() == kBlockItems) blocks_.emplace_back();
    // A whole block costs only the pages that are used, whereas doubling leaves freed ones behind.
    if (blocks_.back().size() == kFewItems) blocks_.back().reserve(kBlockItems);
    blocks_.back().push_back(item);
  }

  [[nodiscard]] bool empty() const { return blocks_.empty(); }
  [[nodiscard]] std::size_t size() const {
    return empty() ? 0 : (blocks_.size() - 1) * kBlockItems + blocks_.back().size();
  }

  const Item& operator[](std::size_t at) const {
    return blocks_[at / kBlockItems][at % kBlockItems];
  }
  Item& back() { return blocks_.back().back(); }

 private:
  static constexpr std::size_t kFewItems = 1 << 12;

  std::vector<std::vector<Item>> blocks_;
};

}  // namespace redscope
