#pragma once

#include "src/compiler/plugin/code.hpp"

// Code for the arithmetic of totals.

namespace redscope::plugin {

/// Two doubles: what the program sees, and what that lacks.
struct Total {
  tree value;
  tree residual;
};

/// The bit of `how` for a float or a double.
std::size_t how_for(tree type);

Total call_for_total(Code& code, const Routine& routine, const std::vector<tree>& arguments);
Total new_total(Code& code, Total first);
void assign_total(Code& code, Total variables, Total total);

/// The runtime's addition. `plain` is the plain result.
Total call_add(Code& code, Total x, Total y, tree plain, tree how);

/// The same inline, where two words are enough or all that is asked. It cannot both round and be
/// exact. Without kRounds, `plain` must be the sum of the values, or null if nobody sees the value.
Total add_two_words(Code& code, Total x, Total y, tree plain, std::size_t how);

Total round_two_words(Code& code, Total x, std::size_t how);

/// The same with no test and no rounding, for doubles or vectors of them.
Total add_unchecked(Code& code, Total x, tree y, bool subtracts);
tree is_unusual(tree sum);
tree lane_of(tree vector, int index);

/// The term that changes nothing.
Total no_term();

}  // namespace redscope::plugin
