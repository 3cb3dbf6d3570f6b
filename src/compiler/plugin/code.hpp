#pragma once

#include "src/compiler/plugin/routines.hpp"

// Writes new statements. What they assign goes in plain variables, which GCC later puts in SSA
// form, so that a value can be set under a condition without a PHI.

namespace redscope::plugin {

tree new_variable(tree type);
tree element_of(tree array, tree index);

/// Marks the variable as one whose address is taken.
tree address_of(tree place);

tree size_constant(std::size_t value);
tree as_integer(tree pointer);
tree is_not_zero(tree value);
tree is_zero(tree value);
tree either(tree a, tree b);
tree both(tree a, tree b);
tree are_equal(tree a, tree b);
tree differ(tree a, tree b);
tree all_ones_if(tree condition);

/// Of two integers, as words without a sign.
tree word_operation(tree_code code, tree a, tree b);
tree word_operation(tree_code code, tree a, std::uint64_t b);

tree as_double(tree value);
/// Of a double.
tree bits_of(tree value);
tree double_from_bits(tree bits);

tree string_constant(const std::string& text);

/// Holds the conditions of new code, so that no block is split before all of it is in place.
class Editor {
 public:
  /// Makes the branches, and returns whether the function changed.
  bool finish();

  /// Enough if no code was put on an edge, and dominators and SSA form are renewed anyway.
  void make_branches();

  /// For a load or a store whose residual is dealt with. At the end it becomes volatile, so that
  /// the optimisers leave it in its place, and the pass over the other accesses leaves it alone.
  void pin(gimple* access) { pinned_.insert(access); }
  [[nodiscard]] bool is_pinned(gimple* access) const { return pinned_.contains(access); }

  /// At the end, the statement becomes an assignment of `value`. Until then it can be analysed.
  void replace_later(gassign* statement, tree value) {
    replacements_.emplace_back(statement, value);
  }
  void redirect_later(gcall* call, tree callee) { redirections_.emplace_back(call, callee); }

 private:
  friend class Code;

  struct Branch {
    gimple* before;
    gimple* last;
    tree condition;
    bool is_likely;
  };

  struct Repetition {
    gimple* before;
    gimple* last;
    std::vector<std::pair<gimple*, tree>> exits;
  };

  void make_repetitions();

  std::vector<Repetition> repetitions_;
  std::vector<Branch> branches_;
  std::vector<std::pair<gassign*, tree>> replacements_;
  std::vector<std::pair<gcall*, tree>> redirections_;
  std::set<gimple*> pinned_;
  bool has_changed_ = false;
};

class Code {
 public:
  Code(Editor& editor, const gimple* near);

  /// Evaluates an expression here.
  tree value(tree expression);
  void assign(tree target, tree expression);

  /// A new variable, with its first value.
  tree variable(tree expression);

  /// Converts the arguments, and returns the result if there is one.
  tree call(const Routine& routine, const std::vector<tree>& arguments);
  tree call(tree callee, const std::vector<tree>& arguments);

  /// What `write` adds runs only if the condition holds.
  void rarely_if(tree condition, const std::function<void()>& write);
  void often_if(tree condition, const std::function<void()>& write);

  /// What `write` adds runs over and over, until one of its `leave_if` holds.
  void repeat(const std::function<void()>& write);
  void leave_if(tree condition);

  void add(gimple* statement);

  void put_before(gimple* statement);
  /// Ahead of all else that was put there.
  void put_after(gimple* statement);
  /// Behind all else that was put there.
  void put_on(edge way);
  void put_first_on(edge way);
  void put_first_in(basic_block block);
  void put_last_in(basic_block block);

 private:
  void branch(tree condition, bool is_likely, const std::function<void()>& write);
  gimple_seq take();

  Editor& editor_;
  location_t location_;
  gimple_seq statements_ = nullptr;
};

void remove_statement(gimple* statement);

}  // namespace redscope::plugin
