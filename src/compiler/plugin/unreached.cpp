#include "src/compiler/plugin/unreached.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/updates.hpp"

namespace redscope::plugin {
namespace {

constexpr const char* kUnoptimised = "without optimisation, a call hides how it is indexed";

/// As with a vector's operator[].
bool is_behind_call(tree place) {
  tree base = get_base_address(place);
  tree pointer = optimize == 0 && base != nullptr && TREE_CODE(base) == MEM_REF
                     ? TREE_OPERAND(base, 0)
                     : nullptr;
  return pointer != nullptr && TREE_CODE(pointer) == SSA_NAME &&
         is_real_call(SSA_NAME_DEF_STMT(pointer));
}

bool has_factor_behind_call(tree term) {
  const gassign* const product = assignment_of(term);
  const auto is_hidden = [](tree factor) {
    return load_of(factor) != nullptr && is_behind_call(place_of(load_of(factor)));
  };
  return has_code(product, MULT_EXPR) &&
         (is_hidden(gimple_assign_rhs1(product)) || is_hidden(gimple_assign_rhs2(product)));
}

/// `s = fma(x, y, s)`, in a register or in memory.
bool is_fused_sum(const gimple* call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_FMA) && !gimple_call_builtin_p(call, BUILT_IN_FMAF))
    return false;
  tree result = gimple_call_lhs(call);
  tree running = gimple_call_arg(call, 2);
  return result != nullptr && TREE_CODE(result) == SSA_NAME &&
         std::ranges::any_of(users_of(result), [&](const gimple* user) {
           if (gimple_code(user) == GIMPLE_PHI) return gimple_phi_result(user) == running;
           return is_store(user) && load_of(running) != nullptr &&
                  same_place(place_of(user), place_of(load_of(running)));
         });
}

bool is_library_sum(const gimple* call) {
  const std::string name = callee_name(call);
  return std::ranges::any_of(
      std::array<std::string_view, 5>{"_gfortran_matmul_", "_gfortran_sum_", "_gfortran_msum_",
                                      "_gfortran_ssum_", "_gfortran_norm2_"},
      [&](std::string_view routine) {
        return name.starts_with(routine) && name[routine.size()] != 'i' &&
               name[routine.size()] != 'l';
      });
}

/// Directly, or behind one pointer, as a vector has them.
bool leads_to_floats(tree type, bool may_follow_pointer = true) {
  if (POINTER_TYPE_P(type)) return may_follow_pointer && leads_to_floats(TREE_TYPE(type), false);
  if (!RECORD_OR_UNION_TYPE_P(type)) return contains_float(type);
  for (tree field = TYPE_FIELDS(type); field != nullptr; field = DECL_CHAIN(field))
    if (TREE_CODE(field) == FIELD_DECL && leads_to_floats(TREE_TYPE(field), may_follow_pointer))
      return true;
  return false;
}

bool may_change_floats(const gimple* call) {
  if (!is_real_call(call) || gimple_vdef(call) == nullptr || callee_name(call).starts_with("mpi_"))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (POINTER_TYPE_P(type) && !TYPE_READONLY(TREE_TYPE(type)) && leads_to_floats(TREE_TYPE(type)))
      return true;
  }
  return false;
}

}  // namespace

void note_unreached_sums(const std::vector<gimple*>& statements, const Facts& facts, Sums& sums) {
  constexpr const char* kFused = "left alone: it adds by fma";
  Locks locks;
  for (gimple* const call : statements) {
    const bool is_locked = locks.pass(call);
    if (!is_gimple_call(call)) continue;
    if (is_library_sum(call)) add_to_list(call, "left alone: Fortran's library makes this sum");
    if (is_fused_sum(call)) {
      add_to_list(call, kFused);
      if (facts.motions.of(gimple_call_lhs(call)).gathered != 0)
        sums.doubts.emplace_back(call, kFused);
    }
    if (is_locked && may_change_floats(call) && !is_excluded(call))
      sums.doubts.emplace_back(
          call, "the callee does not know of the lock, if it adds to a shared total");
  }
}

void note_hidden_index(const Chain& chain, Sums& sums) {
  if (loop_around(chain.loop) != nullptr &&
      std::ranges::any_of(chain.steps, has_factor_behind_call, &Step::term))
    sums.doubts.emplace_back(chain.steps[0].statement, kUnoptimised);
}

void note_hidden_index(const Update& update, Sums& sums) {
  if (is_behind_call(update.place)) sums.doubts.emplace_back(update.store, kUnoptimised);
}

}  // namespace redscope::plugin
