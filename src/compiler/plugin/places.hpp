#pragma once

#include "src/compiler/plugin/gcc.hpp"

// Questions about places: the references to memory that loads and stores have.

namespace redscope::plugin {

/// Whether it has an address and a constant size.
bool is_plain_memory(tree place);

/// The variable that holds the place; null if it is reached through a pointer.
tree variable_of(tree place);

/// Proven: the place is the same in every iteration.
bool stays_put(tree place, const Loop* loop);

/// Proven. Within a `loop`, two loads of one pointer that it never changes count as equal.
bool same_place(tree a, tree b, const Loop* loop = nullptr);

/// How an expression, or a place's address, seems to change in a loop. It only guides choices.
struct Motion {
  bool is_indexed = false;   ///< it follows a variable of the loop
  bool is_gathered = false;  ///< through an index that is itself loaded
  bool is_from_call = false;

  [[nodiscard]] bool moves() const { return is_indexed || is_from_call; }
};

Motion motion_of(tree expression, const Loop* loop);

/// Names the variable or array that a place or a pointer belongs to: where its address came from,
/// and the members on the way. It only guides choices.
using Object = std::vector<tree>;

Object object_of(tree place);
Object object_behind(tree pointer);

}  // namespace redscope::plugin
