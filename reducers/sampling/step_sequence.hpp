#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reducers/random/random_stream.hpp"
#include "reducers/trees/tree.hpp"

namespace redscope {

/// A tree's shape as n pushes (bit 0) and n - 1 joins (bit 1), in which every join has two
/// operands: on a stack, "push push join push join" is (a + b) + c. The Catalan(n - 1) sequences
/// give each shape once. The same is true on a queue, where a join takes the two oldest values; the
/// sequence then lists the nodes level by level, from the deepest up.
class StepSequence {
 public:
  /// Draws uniformly from all sequences, at about one random bit a step and without building a
  /// tree.
  void draw(std::size_t leaves, RandomStream random);

  [[nodiscard]] std::size_t leaves() const { return leaves_; }

  /// The steps from the lowest bit up, then zeros to the end of that word and for one more.
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

  /// An upper bound on the values that are on the stack or the queue at once.
  [[nodiscard]] std::size_t most_waiting() const { return most_waiting_; }

  [[nodiscard]] Shape on_stack() const;

  /// `order` holds the operands in the order in which they are pushed.
  [[nodiscard]] Tree on_queue(const std::vector<std::uint32_t>& order) const;

  /// The height of `on_queue`, without building it.
  [[nodiscard]] std::size_t height_on_queue() const;

 private:
  std::size_t leaves_ = 0;
  std::size_t most_waiting_ = 0;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> unrotated_;
};

}  // namespace redscope
