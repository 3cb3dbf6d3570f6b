#pragma once

#include "src/compiler/plugin/gcc.hpp"

// The sums of one function, as the analysis finds them and the rewriting takes them.

namespace redscope::plugin {

/// One addition of a term to a running sum.
struct Step {
  gassign* statement;
  tree running;
  tree term;
  bool is_negated;

  /// `running` must be one of the addition's operands.
  static Step of(gassign* addition, tree running) {
    tree first = gimple_assign_rhs1(addition);
    return {addition, running, first == running ? gimple_assign_rhs2(addition) : first,
            gimple_assign_rhs_code(addition) == MINUS_EXPR};
  }
};

/// A value that a loop only adds to, so that its terms can be collected and added at the end.
struct LoopSum {
  Loop* loop = nullptr;
  gphi* phi = nullptr;   ///< for a sum in a register
  tree place = nullptr;  ///< for one in memory

  std::set<tree> names = {};  ///< all that hold the running sum
  std::vector<Step> steps = {};
  std::vector<gimple*> stores = {};
  std::vector<gimple*> neighbours =
      {};                  ///< other loads and stores, which may turn out to touch `place`
  bool has_calls = false;  ///< in the loop, or from its function to itself

  [[nodiscard]] tree type() const {
    return TREE_TYPE(phi != nullptr ? gimple_phi_result(phi) : place);
  }
};

/// A total in memory that is loaded, added to and stored, other than by a LoopSum.
struct Update {
  enum class Kind {
    total,       ///< clearly a total, so it is made exact whatever it holds
    from_zero,   ///< it may as well be a field's element, so only if it started from zero
    under_lock,  ///< threads add to it in any order
    atomic,
  };

  Kind kind = Kind::total;
  gimple* store = nullptr;  ///< for an atomic one, the compare-and-swap
  tree place = nullptr;
  std::vector<Step> steps = {};
  /// Nothing else uses its values, and nothing is stored between its load and its store.
  bool is_compact = false;

  [[nodiscard]] bool is_shared() const { return kind >= Kind::under_lock; }
};

struct Sums {
  std::vector<LoopSum> loop_sums;  ///< an outer loop's before an inner one's
  std::vector<Update> updates;
  std::set<tree> plain_names;  ///< of the sums that are left alone, which never have a shadow
};

}  // namespace redscope::plugin
