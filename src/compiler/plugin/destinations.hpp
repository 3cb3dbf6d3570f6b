#pragma once

#include "src/compiler/plugin/places.hpp"

namespace redscope::plugin {

/// What one function does with its variables and arrays that crosses ranks or threads.
struct Destinations {
  /// Requires dominators, post-dominators and numbered statements.
  explicit Destinations(const std::vector<gimple*>& statements);

  /// On one rank the function may skip the reduction or the messages, and keep its own sum. That
  /// must be the one that MPI would have given.
  [[nodiscard]] bool must_round(const Object& object) const {
    return skippable.contains(object) || (adds_received && exchanged.contains(object));
  }

  [[nodiscard]] bool is_received(tree value) const;

  std::set<Object> reduced;    ///< by MPI, or added to a total that threads share
  std::set<Object> skippable;  ///< by a reduction that not every path makes
  std::set<Object> exchanged;  ///< sent or received
  std::set<Object> sent;       ///< from point to point
  /// Pointers that the caller gives, with the counts of the totals behind them that must be
  /// rounded.
  std::vector<std::pair<tree, tree>> parameters_to_round;

  /// What a call is given that one rank may skip, as in `if (ranks > 1) global_sum(x, n)`.
  struct Skipped {
    gcond* test;
    tree condition;  ///< under which the call is skipped
    tree pointer;
    tree count;  ///< at most
  };
  std::vector<Skipped> skipped;
  std::vector<tree> skipped_values;

  bool adds_received = false;  ///< as an allreduce does that is made by hand
  bool awaits_messages = false;
  bool starts_threads = false;   ///< by OpenMP
  bool joins_threads = false;    ///< or starts them itself
  bool runs_in_threads = false;  ///< it is the body of an OpenMP region

 private:
  void note_if_skipped(gcall* call);
};

}  // namespace redscope::plugin
