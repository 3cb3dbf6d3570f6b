#include "src/compiler/plugin/carriers.hpp"

#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/updates.hpp"

namespace redscope::plugin {
namespace {

bool is_arithmetic(const gimple* statement) {
  return is_addition(statement) || has_code(statement, MULT_EXPR) ||
         has_code(statement, NEGATE_EXPR);
}

/// As in `energy *= 0.5`.
bool scales(tree value, tree place, int depth = 0) {
  gassign* const definition = assignment_of(original_of(value));
  if (is_load(definition)) return depth > 0 && same_place(gimple_assign_rhs1(definition), place);
  return has_code(definition, MULT_EXPR) && depth < 4 &&
         (scales(gimple_assign_rhs1(definition), place, depth + 1) ||
          scales(gimple_assign_rhs2(definition), place, depth + 1));
}

/// A shadow is copied at a loop's header, so a cycle without one cannot have any.
bool can_merge_shadows(basic_block block) {
  if ((block->flags & BB_IRREDUCIBLE_LOOP) != 0) return false;
  for (edge way : block->preds)
    if ((way->flags & EDGE_COMPLEX) != 0) return false;
  return true;
}

}  // namespace

tree rooted_by(const gimple* statement) {
  const bool is_root = gimple_call_builtin_p(statement, BUILT_IN_SQRT) ||
                       gimple_call_builtin_p(statement, BUILT_IN_SQRTF);
  return is_root ? gimple_call_arg(statement, 0) : nullptr;
}

Carriers::Carriers(const std::vector<gimple*>& statements, const Destinations& destinations,
                   const Sums& sums, const std::set<tree>& results)
    : destinations_(destinations) {
  for (tree result : results) odds_[result] = Odds::good;
  for (const LoopSum& sum : sums.loop_sums)
    if (sum.place != nullptr) admit(sum.place);
  for (const Update& update : sums.updates) admit(update.place);
  for (gimple* const statement : statements) {
    if (const auto* const exit = dyn_cast<greturn*>(statement))
      returned_.insert(gimple_return_retval(exit));
    if (!is_store(statement) || !is_float(TREE_TYPE(gimple_assign_lhs(statement)))) continue;
    tree place = gimple_assign_lhs(statement);
    tree value = gimple_assign_rhs1(statement);
    if (destinations.is_reduced(object_of(place)) ||
        (!motion_of(place, loop_of(statement)).moves() && scales(value, place))) {
      mark_wanted(value);
    }
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (gimple* const statement : statements) {
      has_grown |= admit_target(statement);
      tree result = gimple_get_lhs(statement);
      if (result == nullptr || TREE_CODE(result) != SSA_NAME || !is_float(TREE_TYPE(result)))
        continue;
      const Odds odds = sums.plain_names.contains(result) ? Odds::none : odds_of_result(statement);
      if (odds <= odds_of(result)) continue;
      odds_[result] = odds;
      has_grown = true;
    }
  }
}

void Carriers::mark_wanted(tree value) {
  if (TREE_CODE(value) != SSA_NAME || !wanted_.insert(value).second) return;
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (auto* const phi = dyn_cast<gphi*>(definition)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) mark_wanted(gimple_phi_arg_def(phi, i));
  } else if (copied_by(definition) != nullptr || is_arithmetic(definition)) {
    for (unsigned i = 1; i < gimple_num_ops(definition); ++i) mark_wanted(gimple_op(definition, i));
  }
}

Carriers::Odds Carriers::odds_of(tree value) const {
  if (TREE_CODE(value) != SSA_NAME) return Odds::none;
  if (const auto found = odds_.find(value); found != odds_.end()) return found->second;
  const bool is_parameter = SSA_NAME_IS_DEFAULT_DEF(value) && SSA_NAME_VAR(value) != nullptr &&
                            TREE_CODE(SSA_NAME_VAR(value)) == PARM_DECL;
  return is_parameter && is_float(TREE_TYPE(value)) ? Odds::slight : Odds::none;
}

Carriers::Odds Carriers::odds_of_result(gimple* statement) const {
  if (auto* const phi = dyn_cast<gphi*>(statement)) {
    Odds best = Odds::none;
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      best = std::max(best, odds_of(gimple_phi_arg_def(phi, i)));
    return can_merge_shadows(gimple_bb(phi)) ? best : Odds::none;
  }
  if (is_real_call(statement)) return Odds::good;
  if (tree square = rooted_by(statement))
    return odds_of(square) == Odds::good ? Odds::good : Odds::none;
  if (tree copied = copied_by(statement)) return odds_of(copied);
  if (is_arithmetic(statement)) return odds_of_arithmetic(as_a<gassign*>(statement));
  if (!is_load(statement) || gimple_has_volatile_ops(statement)) return Odds::none;
  tree place = gimple_assign_rhs1(statement);
  if (!may_hold(place)) return Odds::none;
  return admitted_.contains(variable_of(place)) ? Odds::good : Odds::slight;
}

Carriers::Odds Carriers::odds_of_arithmetic(gassign* statement) const {
  const Loop* const loop = loop_of(statement);
  const bool is_streaming = destinations_.is_streaming(loop);
  const bool is_wanted = wanted_.contains(gimple_assign_lhs(statement));
  Odds best = Odds::none;
  Odds worst = Odds::good;
  for (unsigned i = 1; i < gimple_num_ops(statement); ++i) {
    tree operand = gimple_op(statement, i);
    Odds odds = odds_of(operand);
    // A sum from outside the loop is here only a coefficient.
    if (odds != Odds::none && loop != nullptr && !is_inside(SSA_NAME_DEF_STMT(operand), loop))
      odds = is_streaming && !is_wanted ? Odds::none : Odds::slight;
    best = std::max(best, odds);
    worst = std::min(worst, odds);
  }
  if (best == Odds::none) return best;
  if (best == Odds::slight && !is_wanted && (worst == Odds::none || has_code(statement, MULT_EXPR)))
    return Odds::none;
  return is_addition(statement) && is_compensated(statement) ? Odds::none : best;
}

bool Carriers::may_hold(tree place) const {
  if (!is_plain_memory(place)) return false;
  tree variable = variable_of(place);
  if (variable == nullptr) return true;
  if (is_global_var(variable)) return !TREE_READONLY(variable) && !DECL_HARD_REGISTER(variable);
  return TREE_ADDRESSABLE(variable) || admitted_.contains(variable);
}

bool Carriers::is_worth_following(const gimple* statement, const Object& target) const {
  return !destinations_.is_streaming(loop_of(statement)) || destinations_.is_reduced(target) ||
         destinations_.is_packed(target);
}

void Carriers::admit(tree place) {
  if (!may_hold(place) && variable_of(place) != nullptr) admitted_.insert(variable_of(place));
}

/// Taking a local's address keeps it out of registers, so it is done only for likely sums.
bool Carriers::admit_target(gimple* statement) {
  tree place = gimple_store_p(statement) ? gimple_get_lhs(statement) : nullptr;
  if (place == nullptr || gimple_clobber_p(statement) || !contains_float(TREE_TYPE(place)))
    return false;
  tree variable = variable_of(place);
  if (variable == nullptr || TREE_CODE(variable) == PARM_DECL || may_hold(place) ||
      !is_plain_memory(place) || is_global_var(variable)) {
    return false;
  }
  const Object object = object_of(place);
  tree from = is_store(statement) ? gimple_assign_rhs1(statement) : nullptr;
  const bool is_likely = from == nullptr
                             ? is_real_call(statement)
                             : odds_of(from) == Odds::good || admitted_.contains(variable_of(from));
  const bool is_possible = from != nullptr && (may_carry(from) || may_hold(from));
  const bool is_cheap = optimize == 0 || returned_.contains(variable);
  const bool admits = is_likely || destinations_.is_reduced(object) ||
                      (is_possible && (is_cheap || destinations_.is_summed(object)));
  return admits && admitted_.insert(variable).second;
}

}  // namespace redscope::plugin
