#pragma once

#include "src/compiler/plugin/gcc.hpp"

// How values and addresses seem to change in the loops around them. It only guides choices.

namespace redscope::plugin {

/// Some of the loops around a statement, with a bit for each depth.
using LoopSet = std::uint64_t;

LoopSet only(const Loop* loop);
/// It and the loops around it; none for null.
LoopSet with_outer(const Loop* loop);
/// It and the loops within it.
LoopSet with_inner(const Loop* loop);

struct Motion {
  LoopSet counted = 0;   ///< it follows their counters
  LoopSet gathered = 0;  ///< it follows an index that they load, or search for
  LoopSet binned = 0;    ///< it follows an index that they compute from a float

  /// A bit for each such index, and for each that is the same in all rounds. Bits may coincide.
  std::uint64_t moving_indices = 0;
  std::uint64_t fixed_indices = 0;
  bool is_looked_up = false;  ///< by one of the three ways above, in a loop or not
  bool is_by_thread = false;  ///< it follows the thread's number

  [[nodiscard]] LoopSet loops() const { return counted | gathered | binned; }
  Motion& operator|=(const Motion& other);
};

class Motions {
 public:
  /// Requires scalar evolution.
  explicit Motions(const std::vector<gimple*>& statements);

  /// Of a value, or of a place's address.
  [[nodiscard]] Motion of(tree expression) const;

 private:
  void note_writes(gimple* statement);
  void note_result(gimple* statement, tree name);
  [[nodiscard]] Motion of_phi(const gphi* phi) const;
  [[nodiscard]] Motion of_load(gimple* load) const;
  [[nodiscard]] Motion of_operation(gimple* statement) const;

  struct Writes {
    std::set<Loop*> by_stores;
    std::set<Loop*> by_calls;
    LoopSet gathered = 0;  ///< of the values that are stored
  };

  std::vector<Motion> by_version_;
  std::map<tree, Writes> writes_;  ///< to local variables in memory
};

}  // namespace redscope::plugin
