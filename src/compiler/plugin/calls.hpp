#pragma once

#include "src/compiler/plugin/code.hpp"

// Takes residuals into and out of one function, and through the calls that it makes.

namespace redscope::plugin {

/// False where the callee is known to give none, or to take none.
bool may_give_residual(gcall* call);
bool may_take_residuals(gcall* call);

class Calls {
 public:
  /// `entry` is an empty block at the start of the function.
  Calls(Editor& editor, basic_block entry) : editor_(editor), entry_(entry) {}

  /// Whether the caller wants the residual of this function's result.
  tree is_wanted();

  /// Each of these assigns `residual`.
  void take_argument(tree parameter, tree residual) {
    arguments_[SSA_NAME_VAR(parameter)] = residual;
  }
  void take_result(gcall* call, tree residual, bool is_for_result);

  void take_struct(gcall* call);

  /// One residual for each argument.
  void pass_arguments(gcall* call, const std::vector<tree>& residuals);

  /// `residual` is null for a struct.
  void give(greturn* exit, tree residual);

  /// Writes the start of the function. `must_round` says whether a parameter in memory must be.
  void finish(const std::function<bool(tree)>& must_round);

 private:
  tree ask(gcall* call, bool is_for_result);

  Editor& editor_;
  basic_block entry_;
  tree is_wanted_ = nullptr;
  std::map<tree, tree> arguments_;
  bool gives_ = false;
};

}  // namespace redscope::plugin
