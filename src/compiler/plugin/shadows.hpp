#pragma once

#include "src/compiler/plugin/carriers.hpp"
#include "src/compiler/plugin/code.hpp"

namespace redscope::plugin {

/// Gives a value its shadow: a pointer, null at run time unless an exact sum is behind the value.
/// The code that computes one is written when it is first asked for, beside the value's own.
class Shadows {
 public:
  explicit Shadows(Editor& editor) : editor_(editor) {}

  /// Must come before `of`, and after `set`.
  void follow(const Carriers& carriers) { carriers_ = &carriers; }

  /// For a value whose shadow the caller computes.
  void set(tree value, tree shadow) { shadows_[value] = shadow; }
  [[nodiscard]] std::set<tree> values_set() const;

  /// A variable, or the null pointer constant.
  tree of(tree value);

  /// Null unless something asked for it. Parameters and calls' results get theirs from calls.hpp.
  [[nodiscard]] tree asked_for(tree value) const;

  /// A new address in this function's frame, under which the runtime stores a shadow.
  tree new_key(std::size_t bytes = 1);

  /// Writes `shadow = the one at the place`.
  void find(Code& code, tree shadow, tree place);

  /// Writes what keeps the shadow for the value that was just stored at the place.
  static void keep(Code& code, tree shadow, tree place);

 private:
  void compute(tree shadow, gimple* definition);
  void merge(tree shadow, gphi* phi);

  Editor& editor_;
  const Carriers* carriers_ = nullptr;
  std::map<tree, tree> shadows_;
  tree keys_ = nullptr;
  std::size_t keys_used_ = 0;
};

}  // namespace redscope::plugin
