#pragma once

#include "src/compiler/plugin/gcc.hpp"

// Questions about GIMPLE, GCC's intermediate code, in SSA form.

namespace redscope::plugin {

/// float or double.
bool is_float(tree type);
bool contains_float(tree type);

/// 0 unless it is a constant.
std::size_t bytes_of(tree type);

/// Of an SSA name; null for anything else, or if it has another kind of definition.
gassign* assignment_of(tree value);

/// The operand of a copy, of parentheses, or of a conversion between floating types; else null.
tree copied_by(const gimple* statement);

/// Looks through such copies.
tree original_of(tree value);

/// Of an SSA name: looks through the PHIs by which it leaves its loop.
tree before_exits(tree value);

bool is_load(const gimple* statement);
bool is_store(const gimple* statement);
bool is_addition(const gimple* statement);  ///< or a subtraction
bool has_code(const gimple* statement, tree_code code);

/// Whether `second` takes back from `first` what that added: (x + c) - c rounds x on purpose.
bool takes_back(const gimple* first, const gimple* second);

/// A call of the program or of a library; not of a function that the compiler knows.
bool is_real_call(const gimple* statement);

/// The callee's name in the source, in lower case and without __builtin_; empty if it has none.
std::string callee_name(const gimple* statement);

/// A call that may run any code, use the stack or throw.
bool is_opaque_call(const gimple* statement);

/// The load that gave the value, through copies and a view of its bits; null if there is none.
gassign* load_of(tree value);

/// Without debug statements.
std::vector<gimple*> users_of(tree name);

/// The PHIs and other statements, without debug ones, each block after those that lead to it.
std::vector<gimple*> statements_of(function* body);
std::vector<gimple*> statements_of(const Loop* loop);
std::vector<gimple*> statements_of(basic_block block);

bool is_inside(const gimple* statement, const Loop* loop);

/// The innermost loop around the statement; null if there is none.
Loop* loop_of(const gimple* statement);
Loop* loop_around(const Loop* loop);

/// The function's loops, each before those within it.
std::vector<Loop*> loops_of(function* body);

/// How often its body runs; SIZE_MAX if the compiler does not know. Requires scalar evolution.
std::size_t rounds_of(Loop* loop);

}  // namespace redscope::plugin
