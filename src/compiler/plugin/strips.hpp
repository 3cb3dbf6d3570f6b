#pragma once

#include "src/compiler/plugin/carriers.hpp"
#include "src/compiler/plugin/code.hpp"

namespace redscope::plugin {

/// Runs a simple counted loop in strips, with room made in its buffers before each. No term then
/// needs a test, and GCC can vectorise the loop, which the order of a plain sum forbids.
class Strips {
 public:
  /// Writes the code that makes room for that many terms.
  using MakeRoom = std::function<void(Code&, tree terms)>;

  /// Finds the loops that can be cut. Requires scalar evolution, and an unchanged function.
  explicit Strips(const Sums& sums);

  /// Drops those in which another value than a sum brings a shadow from round to round.
  void check(const Carriers& carriers);

  /// Asks for room for `terms` in each round, in a buffer of `capacity`. Returns false if the loop
  /// cannot be cut.
  bool reserve(const Loop* loop, std::size_t terms, std::size_t capacity, MakeRoom make_room);

  /// Call it when all other code has been written.
  void write(Editor& editor);

 private:
  struct Plan {
    Loop* loop;
    edge exit;
    bool tests_first;  ///< as a while loop does
    tree rounds;
    std::size_t longest = SIZE_MAX;
    std::vector<std::pair<std::size_t, MakeRoom>> buffers = {};
  };

  static std::optional<Plan> plan_for(Loop* loop);
  static void write(const Plan& plan, Editor& editor);

  std::vector<Plan> plans_;
};

}  // namespace redscope::plugin
