#pragma once

#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Follows the calls that take and release locks. Requires dominators.
class Locks {
 public:
  /// Takes the statements in an order of dominators. Returns whether this one runs under a lock.
  bool pass(const gimple* statement);

 private:
  bool& held_in(basic_block block);

  std::map<basic_block, bool> held_;  ///< so far in the block
};

/// Finds every total in memory that is loaded, added to and stored. Requires dominators.
std::vector<Update> find_updates(const std::vector<gimple*>& statements);

}  // namespace redscope::plugin
