#pragma once

#include "src/compiler/plugin/destinations.hpp"
#include "src/compiler/plugin/motion.hpp"
#include "src/compiler/plugin/promotion.hpp"
#include "src/compiler/plugin/sums.hpp"

// What is known of a function when its sums are chosen, and what both kinds of choice share.

namespace redscope::plugin {

/// The places that the function stores to, other than by adding.
class Overwritten {
 public:
  void note(const gimple* store, const Motions& motions);

  /// Whether a store in the loop may overwrite the place. Null stands for the whole function.
  [[nodiscard]] bool has(tree place, const Motion& address, const Loop* loop) const;

 private:
  std::map<std::pair<Object, const Loop*>, bool> objects_;  ///< true if it may be any part of it
  std::set<std::pair<hashval_t, const Loop*>> places_;      ///< by their spelling
};

struct Facts {
  /// Requires loop-closed SSA, scalar evolution and post-dominators.
  explicit Facts(const std::vector<gimple*>& statements)
      : motions(statements), destinations(statements), call_free(statements) {}

  Motions motions;
  Destinations destinations;
  CallFreeLoops call_free;
  Overwritten overwritten;
  bool has_pairs = false;  ///< it adds to both elements of a pair, with no index array
};

/// A loop over the corners of a cell or the parts of a vector, which no layout changes.
bool is_small(Loop* loop);

/// Those of the loops around a statement, from `innermost` outwards, that are not small.
LoopSet large_loops(Loop* innermost);

/// The element that a term is, if it is one of an array and nothing is computed from it.
gassign* element_loaded_for(tree term, const Motions& motions);

/// Whether a residual that this term brings is that of a part from another rank or thread.
bool is_from_others(tree term, const Treatment& treatment, const Motions& motions);

/// Whether that element is one of several buffers': it jumps in `over`, and moves in another loop.
bool is_across_buffers(tree term, const Loop* over, const Motions& motions);

/// A treatment, or why there is none.
struct Choice {
  const char* what;  ///< the kind of sum, or the reason to leave it alone
  std::optional<Treatment> treatment = {};

  /// Whether the sum is followed only in case it reaches MPI or a shared total.
  [[nodiscard]] bool is_precaution() const {
    return treatment && !treatment->rounds && treatment->needs == Treatment::Needs::nothing;
  }
};

/// Applies the user's options and the objection to a choice, and lists the outcome. Returns the
/// treatment.
std::optional<Treatment> settle(Choice choice, const std::vector<Step>& steps,
                                const char* objection, Sums& sums);

/// Why no residual can be followed through this function; null if one can.
const char* why_function_is_left_alone();

}  // namespace redscope::plugin
