#include "src/compiler/plugin/scratch.hpp"

#include "src/compiler/plugin/accesses.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// The functions of this file that are done, and that have no use for any residual.
std::set<unsigned> indifferent;

using Variables = std::optional<std::vector<unsigned>>;  ///< none if it may be any

const pt_solution* targets_of(tree pointer) {
  const bool is_known = TREE_CODE(pointer) == SSA_NAME && SSA_NAME_PTR_INFO(pointer) != nullptr;
  return is_known && !SSA_NAME_PTR_INFO(pointer)->pt.anything ? &SSA_NAME_PTR_INFO(pointer)->pt
                                                              : nullptr;
}

Variables variables_in(tree place);

Variables variables_behind(tree pointer) {
  if (TREE_CODE(pointer) == ADDR_EXPR) return variables_in(TREE_OPERAND(pointer, 0));
  std::vector<unsigned> numbers;
  if (CONSTANT_CLASS_P(pointer)) return numbers;
  const pt_solution* const targets = targets_of(pointer);
  if (targets == nullptr) return {};
  bitmap_iterator at;
  unsigned number = 0;
  if (targets->vars != nullptr)
    EXECUTE_IF_SET_IN_BITMAP(targets->vars, 0, number, at) numbers.push_back(number);
  return numbers;
}

Variables variables_in(tree place) {
  tree base = get_base_address(place);
  if (base != nullptr && TREE_CODE(base) == MEM_REF) return variables_behind(TREE_OPERAND(base, 0));
  return base != nullptr && DECL_P(base) ? std::vector<unsigned>{DECL_PT_UID(base)}
                                         : std::vector<unsigned>{};
}

bool stays_within(tree place) {
  tree base = get_base_address(place);
  if (VAR_P(base))
    return !is_global_var(base) && !pt_solution_includes(&cfun->gimple_df->escaped, base);
  const pt_solution* const targets =
      TREE_CODE(base) == MEM_REF ? targets_of(TREE_OPERAND(base, 0)) : nullptr;
  return targets != nullptr && !targets->nonlocal && !targets->escaped && !targets->ipa_escaped &&
         !targets->vars_contains_nonlocal && !targets->vars_contains_escaped;
}

bool may_use_residuals(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  if (callee != nullptr && indifferent.contains(DECL_UID(callee))) return false;
  return is_opaque_call(call) && !gimple_call_builtin_p(call, BUILT_IN_MEMSET) &&
         !gimple_call_builtin_p(call, BUILT_IN_FREE);
}

}  // namespace

Scratch::Scratch(const std::vector<gimple*>& statements) {
  bool is_indifferent = true;
  for (gimple* const statement : statements) {
    if (const auto* const call = dyn_cast<gcall*>(statement);
        call != nullptr && may_use_residuals(call)) {
      is_indifferent = false;
      for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
        tree argument = gimple_call_arg(call, i);
        if (POINTER_TYPE_P(TREE_TYPE(argument))) note_used(variables_behind(argument));
      }
    } else if (is_pinned(statement)) {
      is_indifferent = false;
      note_used(variables_in(place_of(statement)));
    } else if (is_store(statement) && !POINTER_TYPE_P(TREE_TYPE(place_of(statement)))) {
      const gimple* const load =
          gimple_assign_load_p(statement) ? statement : load_of(gimple_assign_rhs1(statement));
      if (load != nullptr) note_used(variables_in(gimple_assign_rhs1(load)));
    }
  }
  if (is_indifferent) indifferent.insert(DECL_UID(cfun->decl));
}

void Scratch::note_used(const Variables& variables) {
  is_any_used_ |= !variables;
  if (variables) used_.insert(variables->begin(), variables->end());
}

bool Scratch::holds(tree place) const {
  if (is_any_used_ || !stays_within(place)) return false;
  const Variables variables = variables_in(place);
  return variables &&
         std::ranges::none_of(*variables, [&](unsigned number) { return used_.contains(number); });
}

}  // namespace redscope::plugin
