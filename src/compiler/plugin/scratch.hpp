#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// The function's own memory in which no residual could matter, such as a cell's work arrays.
/// Nothing in it is sent, copied on or taken for a sum. Requires GCC's analysis of pointers.
class Scratch {
 public:
  explicit Scratch(const std::vector<gimple*>& statements);

  [[nodiscard]] bool holds(tree place) const;

 private:
  void note_used(const std::optional<std::vector<unsigned>>& variables);

  std::set<unsigned> used_;  ///< by their numbers in that analysis
  bool is_any_used_ = false;
};

}  // namespace redscope::plugin
