#pragma once

#include "src/compiler/plugin/gcc.hpp"

// Questions about places: the references to memory that loads and stores have.

namespace redscope::plugin {

/// Of a load or a store.
tree place_of(const gimple* access);

/// Whether it has an address and a constant size.
bool is_plain_memory(tree place);

/// The variable that holds the place; null if it is reached through a pointer.
tree variable_of(tree place);

/// A local variable whose address is never taken. It has no residuals until we take it.
bool is_private(tree place);

/// The struct or the bytes that a store copies; null for any other statement.
tree block_copied_by(const gimple* store);

/// Proven.
bool same_place(tree a, tree b);

/// Equal for expressions that are written alike, whatever is stored between them.
hashval_t spelling_of(tree expression);

/// These are made from values that are known before `statement`, and are null if they cannot be.
tree value_before(tree value, const gimple* statement);
tree address_before(tree place, const gimple* statement);

/// Names the variable or array that a place or a pointer belongs to: where its address came from,
/// and the members on the way. It only guides choices.
using Object = std::vector<tree>;

Object object_of(tree place);
Object object_behind(tree pointer);

/// An address as a sum of multiples. It only guides choices.
struct LinearAddress {
  explicit LinearAddress(tree place);

  /// The bytes by which it moves in a round of the loop; 0 if that is unknown.
  [[nodiscard]] std::int64_t stride_in(const Loop* loop) const;

  std::int64_t offset = 0;
  std::map<hashval_t, std::int64_t> multiples;  ///< by the spelling of what is multiplied
  std::map<const Loop*, std::int64_t> strides;

 private:
  void add(tree expression, std::int64_t factor, int depth);
};

}  // namespace redscope::plugin
