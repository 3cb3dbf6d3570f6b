#include "src/compiler/plugin/destinations.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

bool has_any(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

bool is_parameter(tree value) {
  return TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value) &&
         SSA_NAME_VAR(value) != nullptr && TREE_CODE(SSA_NAME_VAR(value)) == PARM_DECL;
}

/// A call's count, as far as it is known when the function starts.
tree count_at_entry(tree count) {
  const bool is_known =
      INTEGRAL_TYPE_P(TREE_TYPE(count)) && (TREE_CODE(count) == INTEGER_CST || is_parameter(count));
  return is_known ? fold_build2(MAX_EXPR, TREE_TYPE(count), count, build_zero_cst(TREE_TYPE(count)))
                  : size_constant(1);
}

}  // namespace

Destinations::Destinations(const std::vector<gimple*>& statements)
    : runs_in_threads(has_any(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(cfun->decl)), {"._omp_fn."})) {
  std::vector<std::pair<tree, tree>> given;
  for (gimple* const call : statements) {
    if (!is_gimple_call(call)) continue;
    const std::string name = callee_name(call);
    starts_threads |= name.starts_with("gomp_parallel");
    joins_threads |= name == "pthread_join" || name == "join";
    if (!name.starts_with("mpi_")) continue;
    awaits_messages |= has_any(name, {"wait", "test", "recv"});
    const unsigned count = gimple_call_num_args(call);
    const bool is_reduction = count > 4 && has_any(name, {"reduce", "scan"});
    if (!is_reduction &&
        (count < 4 || !has_any(name, {"send", "recv", "gather", "alltoall", "pack"})))
      continue;
    const bool is_skippable = !dominated_by_p(
        CDI_POST_DOMINATORS, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), gimple_bb(call));
    for (unsigned i = 0; i < (is_reduction ? 2 : count - 1); ++i) {
      tree buffer = gimple_call_arg(call, i);
      if (!POINTER_TYPE_P(TREE_TYPE(buffer)) || CONSTANT_CLASS_P(buffer)) continue;
      (is_reduction ? reduced : exchanged).insert(object_behind(buffer));
      if (i == 0 && has_any(name, {"send"})) sent.insert(object_behind(buffer));
      if (is_reduction && is_skippable) skippable.insert(object_behind(buffer));
      if (is_parameter(buffer) && i <= (is_reduction ? 1U : 0U))
        given.emplace_back(buffer, count_at_entry(gimple_call_arg(call, is_reduction ? 2 : 1)));
    }
  }
  for (gimple* const statement : statements) {
    if (exchanged.empty() || !is_addition(statement) ||
        !is_float(TREE_TYPE(gimple_assign_lhs(statement))))
      continue;
    for (tree operand : {gimple_assign_rhs1(statement), gimple_assign_rhs2(statement)}) {
      const gassign* const load = load_of(operand);
      adds_received |= load != nullptr && exchanged.contains(object_of(place_of(load)));
    }
  }
  std::ranges::copy_if(given, std::back_inserter(parameters_to_round),
                       [&](const auto& buffer) { return must_round(object_behind(buffer.first)); });
}

}  // namespace redscope::plugin
