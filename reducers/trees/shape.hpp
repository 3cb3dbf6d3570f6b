#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace redscope {

/// The shape of a binary tree, as a program in postfix: 2n - 1 steps, each of which pushes the next
/// leaf (bit 0) or joins the two values on top of the stack (bit 1).
class Shape {
 public:
  Shape() = default;

  /// `words` holds the steps from the lowest bit up, and zeros after the last.
  Shape(std::size_t leaves, std::vector<std::uint64_t> words)
      : steps_(2 * leaves - 1), words_(std::move(words)) {}

  void push_leaf() { append(false); }
  void join() { append(true); }

  [[nodiscard]] std::size_t steps() const { return steps_; }
  [[nodiscard]] std::size_t leaves() const { return (steps_ + 1) / 2; }
  [[nodiscard]] bool joins_at(std::size_t step) const {
    return (words_[step / 64] >> (step % 64) & 1) != 0;
  }

  /// Folds the tree from its leaves up. `leaf` gets a position, counted from the left.
  template <class Leaf, class Join>
  auto fold(Leaf leaf, Join join) const {
    auto top = leaf(std::size_t{0});
    std::vector<decltype(top)> below;
    below.reserve(std::min<std::size_t>(leaves(), 64));
    for (std::size_t step = 1, position = 1; step < steps_; ++step) {
      if (joins_at(step)) {
        top = join(std::move(below.back()), std::move(top));
        below.pop_back();
      } else if (joins_at(step + 1)) {  // as in a running sum, which so stays in a register
        auto next = leaf(position++);
        top = join(std::move(top), std::move(next));
        ++step;
      } else {
        below.push_back(std::exchange(top, leaf(position++)));
      }
    }
    return top;
  }

  /// The most joins between a leaf and the root.
  [[nodiscard]] std::size_t height() const;

  bool operator==(const Shape&) const = default;

 private:
  void append(bool is_join) {
    if (steps_ % 64 == 0) words_.push_back(0);
    words_.back() |= static_cast<std::uint64_t>(is_join) << (steps_ % 64);
    ++steps_;
  }

  std::size_t steps_ = 0;
  std::vector<std::uint64_t> words_;
};

/// ((a + b) + c) + ...
Shape left_to_right(std::size_t leaves);

}  // namespace redscope
