#pragma once

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/motion.hpp"

// Inline code for the residuals of totals in memory; src/compiler/runtime/abi.hpp has the layout.
// Each `address` is an integer, and each `value` a float or a double.

namespace redscope::plugin {

tree no_residual();
tree is_sum(tree residual);
tree is_odd(tree residual);
tree residual_if(tree condition, tree residual);
tree with_sign_of(tree factor, tree residual);
tree negated_residual(tree residual);

compiled::Mark mark_for(const Motion& address, bool is_ordered);

/// The size of the value's type.
tree size_of(tree value);

/// Evaluates the place's address.
tree address_word(Code& code, tree place);

/// False if the filter proves that no residual is kept in these bytes.
tree may_have_residuals(tree address, tree bytes);
tree may_have_residual(tree address);

/// These call the runtime, and only where the filter says so.
tree find_residual(Code& code, tree address, tree value);
void keep_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark);

/// The same inline, for totals that often have a residual.
tree find_usual_residual(Code& code, tree address, tree value);
void keep_usual_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark);

/// These do without the filter's test. What is stored must be a sum's residual. If the two come as
/// a pair, the filter is seen to only when there was no residual yet.
tree load_residual(Code& code, tree address, tree value, bool is_stored_next = false);
void store_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark,
                    bool was_loaded = false);

/// Follows an inline store of an exact sum's residual. The runtime must know where a wide one is.
void keep_if_wide(Code& code, tree address, tree value, tree residual, compiled::Mark mark);

void forget_residual(Code& code, tree address, tree type);

}  // namespace redscope::plugin
