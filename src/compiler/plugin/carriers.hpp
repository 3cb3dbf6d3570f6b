#pragma once

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/motion.hpp"
#include "src/compiler/plugin/sums.hpp"

// The values in registers that may be totals. Each gets a second name, for its residual, as soon as
// something asks for that.

namespace redscope::plugin {

/// A residual follows so many operations, and no more: a sum is not hidden extra precision.
inline constexpr int kMostOperations = 3;

/// + - * / or a square root, of floats or doubles.
bool is_followed_operation(const gimple* statement);

/// Whether it multiplies `value` by a factor that its loop does not change.
bool is_scaling(const gimple* statement, tree value, const Motions& motions);

/// Where a value may have got a residual.
enum Origin : unsigned {
  kSum = 1,
  kOrdered = 2,  ///< such a sum is over an index array
  kRow = 4,
  kCall = 8,
  kParameter = 16,
  kScalar = 32,   ///< a load of a variable or a member
  kElement = 64,  ///< a load from an array
  kOwn = kSum | kOrdered | kRow,
  kAnyScalar = kOwn | kCall | kParameter | kScalar,
};

struct Origins {
  unsigned copied = 0;    ///< through copies and changes of sign
  unsigned computed = 0;  ///< through operations too
};

class Carriers {
 public:
  Carriers(const Motions& motions, Editor& editor, Calls& calls)
      : motions_(motions), editor_(editor), calls_(calls) {}

  /// For a result of our own code, which must then assign the name that this returns.
  tree define(tree value, const Treatment& treatment);

  /// Call it once all are defined, and before any code uses the program's values.
  void find_origins(const std::vector<gimple*>& statements, const std::set<tree>& running_names);

  [[nodiscard]] bool may_have_sums(tree place) const;
  [[nodiscard]] bool has(tree value, Origins wanted) const;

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

 private:
  struct Reach {
    Origins origins;
    unsigned merged = 0;  ///< origins from which nothing else has used it
    int operations = 0;

    bool operator==(const Reach& other) const;
    void join(const Reach& other);
  };

  [[nodiscard]] Reach reach_of(tree value) const;
  [[nodiscard]] Reach reach_from(gimple* statement) const;
  [[nodiscard]] unsigned origin_of_load(const gimple* load) const;
  /// A small local array that holds only what the function has computed.
  [[nodiscard]] bool is_work_array(tree place) const;
  void write_definition(tree value, tree residual, Origins wanted);
  void write_operation(gimple* statement, tree residual, Origins wanted);
  tree after_load(gassign* load, tree value, const std::function<tree(Code&, tree address)>& find);

  const Motions& motions_;
  Editor& editor_;
  Calls& calls_;
  std::unordered_map<tree, Reach> reach_;
  std::unordered_map<tree, tree> residuals_;
  std::set<tree> own_;
  std::set<tree> filled_;  ///< structs that calls or copies fill in
  std::set<tree> read_;    ///< elements that the program computes with
  std::set<tree>
      with_sums_;  ///< variables that a call is given, or that get more than computed values
  bool has_sources_ = false;
  bool is_for_result_ = false;
};

}  // namespace redscope::plugin
