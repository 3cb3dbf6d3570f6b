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

/// A call's count, which Fortran passes by its address. Null unless it is known before
/// `statement`, or at the function's start if that is null.
tree count_before(tree count, const gimple* statement) {
  if (TREE_CODE(count) == SSA_NAME && !is_parameter(count))
    count = statement != nullptr ? value_before(count, statement) : nullptr;
  if (count != nullptr && TREE_CODE(count) == ADDR_EXPR) {
    tree variable = TREE_OPERAND(count, 0);
    count = TREE_CODE(variable) == CONST_DECL          ? DECL_INITIAL(variable)
            : statement != nullptr && DECL_P(variable) ? variable
                                                       : nullptr;
  }
  // An argument that is optional has a pointer's type, and may be null.
  if (count != nullptr && TREE_CODE(TREE_TYPE(count)) == REFERENCE_TYPE && is_parameter(count))
    count = build_simple_mem_ref(count);
  if (count == nullptr || TREE_CODE(TREE_TYPE(count)) != INTEGER_TYPE) return nullptr;
  return fold_build2(MAX_EXPR, TREE_TYPE(count), count, build_zero_cst(TREE_TYPE(count)));
}

/// The way into the block, if a test leads there that more than 1 of something passes, and 1 fails.
edge way_for_several(basic_block block) {
  while (single_pred_p(block) && EDGE_COUNT(single_pred(block)->succs) != 2 &&
         single_pred(block)->index != ENTRY_BLOCK)
    block = single_pred(block);
  const gimple* const test =
      single_pred_p(block) ? gsi_stmt(gsi_last_bb(single_pred(block))) : nullptr;
  if (test == nullptr || gimple_code(test) != GIMPLE_COND ||
      TREE_CODE(TREE_TYPE(gimple_cond_lhs(test))) != INTEGER_TYPE)
    return nullptr;
  edge way = single_pred_edge(block);
  const auto takes_way = [&](int ranks) {
    tree count = build_int_cst(TREE_TYPE(gimple_cond_lhs(test)), ranks);
    tree holds =
        fold_binary(gimple_cond_code(test), boolean_type_node, count, gimple_cond_rhs(test));
    return holds != nullptr &&
           ((way->flags & EDGE_TRUE_VALUE) != 0 ? integer_onep(holds) : integer_zerop(holds));
  };
  return takes_way(2) && takes_way(3) && !takes_way(1) ? way : nullptr;
}

}  // namespace

void Destinations::note_if_skipped(gcall* call) {
  edge way = way_for_several(gimple_bb(call));
  if (way == nullptr) return;
  auto* const test = as_a<gcond*>(gsi_stmt(gsi_last_bb(way->src)));
  tree holds = build2(gimple_cond_code(test), boolean_type_node, gimple_cond_lhs(test),
                      gimple_cond_rhs(test));
  tree condition = (way->flags & EDGE_TRUE_VALUE) != 0 ? invert_truthvalue(holds) : holds;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    tree type = TREE_TYPE(argument);
    if (is_float(type) && TREE_CODE(argument) == SSA_NAME) skipped_values.push_back(argument);
    if (!POINTER_TYPE_P(type) ||
        (!contains_float(TREE_TYPE(type)) && !VOID_TYPE_P(TREE_TYPE(type))))
      continue;
    tree pointer = value_before(argument, test);
    if (pointer == nullptr) continue;
    tree count = i + 1 < gimple_call_num_args(call)
                     ? count_before(gimple_call_arg(call, i + 1), test)
                     : nullptr;
    tree whole = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : nullptr;
    const bool is_scalar = whole != nullptr && DECL_P(whole) && is_float(TREE_TYPE(whole));
    skipped.push_back({test, condition, pointer,
                       is_scalar          ? size_constant(1)
                       : count != nullptr ? count
                                          : size_constant(SIZE_MAX)});
  }
}

bool Destinations::is_received(tree value) const {
  const gassign* const load = load_of(value);
  if (load == nullptr) return false;
  // A field is sent too. Only a buffer or a variable holds the parts of other ranks.
  const Object source = object_of(place_of(load));
  return exchanged.contains(source) &&
         (!sent.contains(source) || (DECL_P(source.back()) && is_float(TREE_TYPE(source.back()))));
}

Destinations::Destinations(const std::vector<gimple*>& statements)
    : runs_in_threads(has_any(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(cfun->decl)), {"._omp_fn."})) {
  std::vector<std::pair<tree, tree>> given;
  for (gimple* const call : statements) {
    if (!is_gimple_call(call)) continue;
    const std::string name = callee_name(call);
    starts_threads |= name.starts_with("gomp_parallel");
    joins_threads |= name == "pthread_create" || name == "pthread_join" || name == "join" ||
                     name == "_m_start_thread";
    if (!name.starts_with("mpi_")) {
      if (is_real_call(call)) note_if_skipped(as_a<gcall*>(call));
      continue;
    }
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
      if (!is_parameter(buffer) || i > (is_reduction ? 1U : 0U)) continue;
      tree totals = count_before(gimple_call_arg(call, is_reduction ? 2 : 1), nullptr);
      given.emplace_back(buffer, totals != nullptr ? totals : size_constant(1));
    }
  }
  for (gimple* const statement : statements) {
    if (exchanged.empty() || !is_addition(statement) ||
        !is_float(TREE_TYPE(gimple_assign_lhs(statement))))
      continue;
    adds_received |=
        is_received(gimple_assign_rhs1(statement)) || is_received(gimple_assign_rhs2(statement));
  }
  std::ranges::copy_if(given, std::back_inserter(parameters_to_round),
                       [&](const auto& buffer) { return must_round(object_behind(buffer.first)); });
}

}  // namespace redscope::plugin
