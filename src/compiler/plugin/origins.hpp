#pragma once

#include "src/compiler/plugin/motion.hpp"
#include "src/compiler/plugin/sums.hpp"

// Which values in registers may be totals, and where each may have got its residual.

namespace redscope::plugin {

/// A residual follows so many operations, and no more: a sum is not hidden extra precision.
inline constexpr int kMostOperations = 3;

/// + - * / or a square root, of floats or doubles.
bool is_followed_operation(const gimple* statement);

std::vector<tree> operands_of(const gimple* operation);
tree other_operand(const gimple* operation, tree value);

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

class OriginFinder {
 public:
  explicit OriginFinder(const Motions& motions) : motions_(motions) {}

  /// For a result of our own code.
  void define(tree value, const Treatment& treatment);

  /// Call it once all are defined, and before any new code uses the program's values.
  void find(const std::vector<gimple*>& statements, const Sums& sums);

  [[nodiscard]] bool has(tree value, Origins wanted) const;

  /// The origins from which the program has done nothing else with the value.
  [[nodiscard]] unsigned unseen(tree value) const { return reach_of(value).unseen; }

  /// Whether the operation's result keeps the residual of this operand.
  [[nodiscard]] bool passes(tree operand, const gimple* operation) const;

  /// Whether the program computes with an element that it has loaded, other than by our additions.
  [[nodiscard]] bool is_read(tree loaded) const { return read_.contains(loaded); }

  [[nodiscard]] bool may_have_sums(tree place) const;

  /// A small local array that holds only what the function has computed.
  [[nodiscard]] bool is_work_array(tree place) const;

 private:
  struct Reach {
    Origins origins;
    unsigned unseen = 0;
    int operations = 0;

    bool operator==(const Reach& other) const;
    void join(const Reach& other);
  };

  void note_memory(gimple* statement);
  [[nodiscard]] Reach reach_of(tree value) const;
  [[nodiscard]] Reach reach_from(gimple* statement) const;
  [[nodiscard]] Reach reach_through(gphi* phi) const;
  [[nodiscard]] unsigned origin_of_load(const gimple* load) const;

  const Motions& motions_;
  std::unordered_map<tree, Reach> reach_;
  std::set<tree> own_;
  std::set<tree> read_;
  std::set<tree> filled_;  ///< structs that calls or copies fill in
  std::set<tree>
      with_sums_;  ///< variables that a call is given, or that get more than computed values
  bool has_sources_ = false;  ///< other than its own recursion
};

}  // namespace redscope::plugin
