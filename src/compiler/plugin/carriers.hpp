#pragma once

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/origins.hpp"

// The values in registers that may be totals. Each gets a second name, for its residual, as soon as
// something asks for that.

namespace redscope::plugin {

class Carriers {
 public:
  Carriers(const Motions& motions, Editor& editor, Calls& calls)
      : origins(motions), motions_(motions), editor_(editor), calls_(calls) {}

  /// For a result of our own code, which must then assign the name that this returns.
  tree define(tree value, const Treatment& treatment);

  /// The residual, if the value has one of these origins; else the constant for none.
  tree of(tree value, Origins wanted);

  /// The same for a value that is only returned, and so is wanted only if the caller wants it.
  tree of_result(tree value, Origins wanted);

  /// A term brings its residual if it is a part of the sum: the program does nothing else with it.
  tree of_term(tree term, const gimple* addition, const Treatment& treatment);

  /// What a sum starts from. An array's element counts only if the sum goes back to it.
  tree of_start(tree value, tree destination);

  /// What an update adds to.
  tree of_total(const Step& step, tree place, bool is_inline, bool is_always_stored);

  OriginFinder origins;
  std::set<tree> certain_rows;  ///< values that are sums on every path

 private:
  void write_definition(tree value, tree residual, Origins wanted);
  void write_operation(gimple* statement, tree residual, Origins wanted);
  tree after_load(gassign* load, tree value, const std::function<tree(Code&, tree address)>& find);

  const Motions& motions_;
  Editor& editor_;
  Calls& calls_;
  std::unordered_map<tree, tree> residuals_;
  bool is_for_result_ = false;
};

}  // namespace redscope::plugin
