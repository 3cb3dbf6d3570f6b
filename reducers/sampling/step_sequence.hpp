#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reducers/random/random_stream.hpp"
#include "reducers/trees/tree.hpp"

namespace redscope {

/// A sequence of n pushes (bit 0) and n - 1 joins (bit 1) in which no join lacks its two operands.
/// Run on a stack, the Catalan(n - 1) sequences give each shape once. So they do on a queue, where
/// a join takes the two oldest values: the sequence then lists the nodes level by level, from the
/// deepest up.
class StepSequence {
 public:
  /// Draws uniformly from all sequences, at about one random bit a step and without building a
  /// tree.
  void draw(std::size_t leaves, RandomStream random);

  [[nodiscard]] std::size_t leaves() const { return leaves_; }

  /// The steps from the lowest bit up, then zeros to the end of that word and for one more.
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

  /// At least the number of values that wait at any one time.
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
