#include "src/compiler/plugin/origins.hpp"

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

bool is_root(const gimple* statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_SQRT) ||
         gimple_call_builtin_p(statement, BUILT_IN_SQRTF) ||
         gimple_call_internal_p(statement, IFN_SQRT);
}

tree float_result_of(const gimple* statement) {
  tree name = gimple_get_lhs(statement);
  return name != nullptr && TREE_CODE(name) == SSA_NAME && is_float(TREE_TYPE(name)) &&
                 !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)
             ? name
             : nullptr;
}

bool is_comparison(const gimple* statement) {
  return gimple_code(statement) == GIMPLE_COND ||
         (is_gimple_assign(statement) &&
          TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison);
}

/// (x + c) - c and x - (float)x are about x's rounding, and not about the sum behind it.
bool takes_rounding(const gimple* operation, tree operand) {
  if (!is_addition(operation)) return false;
  tree other = other_operand(operation, operand);
  return takes_back(assignment_of(original_of(operand)), operation) ||
         (other != operand && original_of(other) == original_of(operand));
}

}  // namespace

std::vector<tree> operands_of(const gimple* operation) {
  if (is_root(operation)) return {gimple_call_arg(operation, 0)};
  return {gimple_assign_rhs1(operation), gimple_assign_rhs2(operation)};
}

tree other_operand(const gimple* operation, tree value) {
  return gimple_op(operation, gimple_assign_rhs1(operation) == value ? 2 : 1);
}

bool is_followed_operation(const gimple* statement) {
  return float_result_of(statement) != nullptr &&
         (is_addition(statement) || has_code(statement, MULT_EXPR) ||
          has_code(statement, RDIV_EXPR) || is_root(statement));
}

bool is_scaling(const gimple* statement, tree value, const Motions& motions) {
  if (!has_code(statement, MULT_EXPR)) return false;
  tree factor = other_operand(statement, value);
  return factor != value && (motions.of(factor).loops() & only(loop_of(statement))) == 0;
}

bool OriginFinder::Reach::operator==(const Reach& other) const {
  return origins.copied == other.origins.copied && origins.computed == other.origins.computed &&
         unseen == other.unseen;
}

void OriginFinder::Reach::join(const Reach& other) {
  origins.copied |= other.origins.copied;
  origins.computed |= other.origins.computed;
  unseen |= other.unseen;
  operations = std::max(operations, other.operations);
}

OriginFinder::Reach OriginFinder::reach_of(tree value) const {
  const auto found = reach_.find(value);
  return found != reach_.end() ? found->second : Reach{};
}

unsigned OriginFinder::origin_of_load(const gimple* load) const {
  tree place = place_of(load);
  if (gimple_has_volatile_ops(load) || !is_plain_memory(place)) return 0;
  if (!may_have_sums(place)) return 0;
  tree variable = variable_of(place);
  if (variable != nullptr && TREE_READONLY(variable) && is_global_var(variable)) return 0;
  if (element_loaded_for(gimple_assign_lhs(load), motions_) != nullptr) return kElement;
  // A callee or a team of threads may have left its result in a local variable.
  const bool is_result =
      variable != nullptr && !is_global_var(variable) && loop_of(load) == nullptr;
  return is_result ? kScalar | kCall : unsigned{kScalar};
}

bool OriginFinder::may_have_sums(tree place) const {
  return !is_private(place) || filled_.contains(variable_of(place));
}

bool OriginFinder::is_work_array(tree place) const {
  constexpr std::size_t kMostBytes = 256;
  const Object object = object_of(place);
  return auto_var_in_fn_p(object[0], cfun->decl) && VAR_P(object[0]) &&
         bytes_of(TREE_TYPE(object[0])) <= kMostBytes && !with_sums_.contains(object[0]);
}

bool OriginFinder::has(tree value, Origins wanted) const {
  const Origins origins = reach_of(value).origins;
  return (origins.copied & wanted.copied) != 0 || (origins.computed & wanted.computed) != 0;
}

void OriginFinder::define(tree value, const Treatment& treatment) {
  const unsigned origin = treatment.is_row ? kRow : treatment.is_ordered ? kOrdered : kSum;
  own_.insert(value);
  reach_[value] = {{origin, 0}, origin};
}

bool OriginFinder::passes(tree operand, const gimple* operation) const {
  // A divisor is no part of a sum, and nor is a coefficient that was computed before the loop.
  const bool is_divisor =
      has_code(operation, RDIV_EXPR) && gimple_assign_rhs2(operation) == operand;
  const Loop* const loop = loop_of(operation);
  return TREE_CODE(operand) == SSA_NAME && !is_divisor &&
         (loop == nullptr || is_inside(SSA_NAME_DEF_STMT(operand), loop)) &&
         reach_of(operand).operations < kMostOperations && !takes_rounding(operation, operand);
}

OriginFinder::Reach OriginFinder::reach_through(gphi* phi) const {
  const Loop* const loop = loop_of(phi);
  const bool is_header = loop != nullptr && loop->header == gimple_bb(phi);
  Reach reach;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
    tree value = gimple_phi_arg_def(phi, i);
    Reach part = reach_of(value);
    if (is_header && gimple_phi_arg_edge(phi, i)->src == loop->latch)
      part = {{part.origins.copied & kOwn, 0}, part.unseen & kOwn};
    // A difference that was tested and clipped must stay as the test saw it.
    if (!is_header && part.origins.computed != 0 &&
        std::ranges::any_of(users_of(original_of(value)), is_comparison))
      return {};
    reach.join(part);
  }
  return reach;
}

OriginFinder::Reach OriginFinder::reach_from(gimple* statement) const {
  if (auto* const phi = dyn_cast<gphi*>(statement)) return reach_through(phi);
  if (has_code(statement, NEGATE_EXPR)) return reach_of(gimple_assign_rhs1(statement));
  if (tree copied = copied_by(statement)) return reach_of(copied);
  if (const gassign* const load = load_of(gimple_get_lhs(statement))) {
    const unsigned origin = origin_of_load(load);
    return {{origin, 0}, origin & kScalar};
  }
  if (is_gimple_call(statement) && may_give_residual(as_a<gcall*>(statement)))
    return gimple_call_fndecl(statement) != cfun->decl || has_sources_ ? Reach{{kCall, 0}, kCall}
                                                                       : Reach{};
  Reach reach;
  if (!is_followed_operation(statement)) return reach;
  for (tree operand : operands_of(statement)) {
    const Reach part = reach_of(operand);
    const unsigned origins = part.origins.copied | part.origins.computed;
    if (origins == 0 || !passes(operand, statement)) continue;
    const bool scales = is_scaling(statement, operand, motions_);
    reach.join({{scales ? part.origins.copied & kRow : 0, origins & ~(kRow | kElement)},
                scales ? part.unseen & (kOwn | kCall) : 0,
                part.operations + 1});
  }
  return reach;
}

void OriginFinder::note_memory(gimple* statement) {
  if (auto* const call = dyn_cast<gcall*>(statement)) {
    for (unsigned i = 0; is_opaque_call(call) && i < gimple_call_num_args(call); ++i) {
      tree argument = gimple_call_arg(call, i);
      if (POINTER_TYPE_P(TREE_TYPE(argument))) with_sums_.insert(object_behind(argument)[0]);
    }
    tree result = may_give_residual(call) ? gimple_call_lhs(call) : nullptr;
    if (result != nullptr && TREE_CODE(result) != SSA_NAME) filled_.insert(variable_of(result));
    has_sources_ |= result != nullptr && gimple_call_fndecl(call) != cfun->decl;
  } else if (is_store(statement)) {
    tree value = original_of(gimple_assign_rhs1(statement));
    const bool is_computed =
        CONSTANT_CLASS_P(value) ||
        (assignment_of(value) != nullptr && load_of(value) == nullptr && !own_.contains(value));
    if (!is_computed) with_sums_.insert(object_of(place_of(statement))[0]);
    if (tree source = block_copied_by(statement); source != nullptr && may_have_sums(source))
      filled_.insert(variable_of(place_of(statement)));
  } else if (is_load(statement) && float_result_of(statement) != nullptr &&
             origin_of_load(statement) == kElement) {
    const auto is_own = [&](gimple* user) { return own_.contains(gimple_get_lhs(user)); };
    const auto computes = [&](gimple* user) {
      if (!is_followed_operation(user) || is_own(user)) return false;
      // One of ours may have its result as a float.
      return std::ranges::none_of(users_of(gimple_get_lhs(user)), [&](gimple* next) {
        return copied_by(next) != nullptr && is_own(next);
      });
    };
    if (std::ranges::any_of(users_of(gimple_assign_lhs(statement)), computes))
      read_.insert(gimple_assign_lhs(statement));
  }
}

void OriginFinder::find(const std::vector<gimple*>& statements, const Sums& sums) {
  const auto set = [&](tree name, Reach reach) {
    if (!has_single_use(name) && !sums.running_names.contains(name)) reach.unseen = 0;
    if (reach == reach_of(name)) return false;
    reach_[name] = reach;
    return true;
  };
  for (tree name : own_) set(name, reach_of(name));
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter != nullptr;
       parameter = DECL_CHAIN(parameter)) {
    tree name = is_float(TREE_TYPE(parameter)) ? ssa_default_def(cfun, parameter) : nullptr;
    if (name != nullptr) set(name, {{kParameter, 0}, kParameter});
  }
  has_sources_ = !reach_.empty();
  for (const auto& [update, treatment] : sums.updates)
    with_sums_.insert(object_of(update.place)[0]);
  for (const LoopSum& sum : sums.loop_sums)
    for (const Update& update : sum.updates) with_sums_.insert(object_of(update.place)[0]);
  for (gimple* const statement : statements) note_memory(statement);

  constexpr int kMostRounds = 8;  // each takes a sum round one more loop
  bool has_changed = true;
  for (int round = 0; has_changed && round < kMostRounds; ++round) {
    has_changed = false;
    for (gimple* const statement : statements) {
      tree name = float_result_of(statement);
      if (name != nullptr && !own_.contains(name)) has_changed |= set(name, reach_from(statement));
    }
  }
}

}  // namespace redscope::plugin
