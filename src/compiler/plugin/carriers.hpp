#pragma once

#include "src/compiler/plugin/destinations.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Chooses the values and places that may have a shadow: an exact sum behind the number. Following
/// every float would cost too much. A choice can only lose a shadow, and never misplace one.
class Carriers {
 public:
  /// `results` are the names that are known to have one.
  Carriers(const std::vector<gimple*>& statements, const Destinations& destinations,
           const Sums& sums, const std::set<tree>& results);

  [[nodiscard]] bool may_carry(tree value) const { return odds_of(value) != Odds::none; }

  /// Whether a shadow can be looked for in the place.
  [[nodiscard]] bool may_hold(tree place) const;

  /// Whether this store or copy, to that object, should pass shadows on.
  [[nodiscard]] bool is_worth_following(const gimple* statement, const Object& target) const;

 private:
  enum class Odds { none, slight, good };

  [[nodiscard]] Odds odds_of(tree value) const;
  [[nodiscard]] Odds odds_of_result(gimple* statement) const;
  [[nodiscard]] Odds odds_of_arithmetic(gassign* statement) const;
  void mark_wanted(tree value);
  void admit(tree place);
  bool admit_target(gimple* statement);

  const Destinations& destinations_;
  std::map<tree, Odds> odds_;
  std::set<tree> wanted_;  ///< on their way to a reduction, so worth following at any odds
  std::set<tree> returned_;
  std::set<tree> admitted_;  ///< local structs and arrays that need an address, to hold shadows
};

/// The operand of a square root; else null.
tree rooted_by(const gimple* statement);

}  // namespace redscope::plugin
