#pragma once

#include "src/compiler/plugin/gcc.hpp"

// The sums of one function, as the analysis finds them and the rewriting takes them.

namespace redscope::plugin {

/// One addition of a term to a running sum.
struct Step {
  gassign* statement;
  unsigned running_operand;  ///< 1 or 2

  [[nodiscard]] tree running() const { return gimple_op(statement, running_operand); }
  [[nodiscard]] tree term() const { return gimple_op(statement, 3 - running_operand); }
  [[nodiscard]] tree result() const { return gimple_assign_lhs(statement); }
  [[nodiscard]] bool subtracts() const { return gimple_assign_rhs_code(statement) == MINUS_EXPR; }
};

/// A value in a register that a loop adds to.
struct Chain {
  Loop* loop = nullptr;
  tree first = nullptr;       ///< its name at the start of a round
  std::set<tree> names = {};  ///< all that hold the running sum
  std::vector<Step> steps = {};
  const char* objection = nullptr;  ///< why it is more than a sum
};

/// A total in memory that is loaded, added to and stored.
struct Update {
  enum class Sharing { none, under_lock, atomic };

  gimple* store = nullptr;  ///< for an atomic one, the compare-and-swap
  tree place = nullptr;
  std::vector<Step> steps = {};
  bool branches = false;  ///< the steps lie on several paths, or not on all
  Sharing sharing = Sharing::none;
  Loop* loop = nullptr;  ///< the innermost around it, but for an atomic one's own
  const char* objection = nullptr;
};

/// What is done with a sum.
struct Treatment {
  enum class Words { exact, two };
  /// The condition under which it is done at all.
  enum class Gate { open, is_parallel, has_scattered, has_layouts, merges_arrays, is_wanted };
  /// What a single addition needs too, or it is a plain one and ends the sum.
  enum class Needs {
    nothing,
    fresh_total,
    total_is_sum,
    term_is_sum,
    either_is_sum,
    fresh_total_and_sum
  };
  /// Which of an array's elements bring their residuals, as terms.
  enum class Merges { parts_of_threads, buffers, all };

  Words words = Words::exact;
  bool rounds = false;  ///< the program sees the rounded total, and not the plain sum
  Gate gate = Gate::open;
  Needs needs = Needs::nothing;
  Merges merges = Merges::parts_of_threads;
  bool is_ordered = false;  ///< by index arrays, so that what is made of it must be rounded too
  bool is_row = false;
};

/// A sum over a loop without calls, whose terms can be collected and added to it at the end.
struct LoopSum {
  Loop* loop = nullptr;
  Treatment treatment;
  Chain chain = {};                  ///< of a sum in a register
  std::vector<Update> updates = {};  ///< of one in memory
  tree destination = nullptr;        ///< where a row is stored, if anywhere
};

/// An addition that is followed by itself.
struct Addition {
  Step step;
  Treatment treatment;
  tree destination = nullptr;  ///< where an update or a row is stored, if anywhere
};

struct Sums {
  std::vector<LoopSum> loop_sums;
  std::vector<Addition> additions;
  std::vector<std::pair<Update, Treatment>> updates;  ///< whose steps are among the additions
  std::vector<std::pair<Update, Treatment>> atomics;
  std::set<tree> running_names;  ///< of sums in registers whose steps are among the additions
  std::vector<std::pair<tree, Treatment::Gate>>
      to_round;                ///< values that the program must see rounded
  bool merges_arrays = false;  ///< of other ranks or threads
  /// Sums whose order may still depend on the layout, and why.
  std::vector<std::pair<gimple*, std::string>> doubts;
};

}  // namespace redscope::plugin
