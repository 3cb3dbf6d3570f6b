#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

void append_statements(basic_block block, std::vector<gimple*>& statements) {
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    statements.push_back(at.phi());
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (!is_gimple_debug(gsi_stmt(at))) statements.push_back(gsi_stmt(at));
}

void append_inner_loops(const Loop* outer, std::vector<Loop*>& loops) {
  for (Loop* loop = outer->inner; loop != nullptr; loop = loop->next) {
    loops.push_back(loop);
    append_inner_loops(loop, loops);
  }
}

}  // namespace

bool is_float(tree type) {
  return SCALAR_FLOAT_TYPE_P(type) && (TYPE_MODE(type) == TYPE_MODE(float_type_node) ||
                                       TYPE_MODE(type) == TYPE_MODE(double_type_node));
}

bool contains_float(tree type) {
  if (TREE_CODE(type) == ARRAY_TYPE || VECTOR_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE)
    return contains_float(TREE_TYPE(type));
  if (!RECORD_OR_UNION_TYPE_P(type)) return is_float(type);
  for (tree field = TYPE_FIELDS(type); field != nullptr; field = DECL_CHAIN(field))
    if (TREE_CODE(field) == FIELD_DECL && contains_float(TREE_TYPE(field))) return true;
  return false;
}

std::size_t bytes_of(tree type) {
  return static_cast<std::size_t>(std::max<HOST_WIDE_INT>(int_size_in_bytes(type), 0));
}

gassign* assignment_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign*>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

tree copied_by(const gimple* statement) {
  if (statement == nullptr || !is_gimple_assign(statement) || is_store(statement)) return nullptr;
  const tree_code code = gimple_assign_rhs_code(statement);
  tree operand = gimple_assign_rhs1(statement);
  const bool is_conversion = CONVERT_EXPR_CODE_P(code) && is_float(TREE_TYPE(operand)) &&
                             is_float(TREE_TYPE(gimple_assign_lhs(statement)));
  return code == SSA_NAME || code == PAREN_EXPR || is_conversion ? operand : nullptr;
}

tree original_of(tree value) {
  while (tree operand = copied_by(assignment_of(value))) value = operand;
  return value;
}

tree before_exits(tree value) {
  auto* const phi = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(value));
  tree inner = phi != nullptr ? degenerate_phi_result(phi) : nullptr;
  return inner != nullptr && TREE_CODE(inner) == SSA_NAME ? before_exits(inner) : value;
}

bool is_load(const gimple* statement) {
  return statement != nullptr && gimple_assign_load_p(statement) && !is_store(statement);
}

bool is_store(const gimple* statement) {
  return is_gimple_assign(statement) && gimple_store_p(statement) && !gimple_clobber_p(statement);
}

bool has_code(const gimple* statement, tree_code code) {
  return statement != nullptr && is_gimple_assign(statement) &&
         gimple_assign_rhs_code(statement) == code;
}

bool is_addition(const gimple* statement) {
  return has_code(statement, PLUS_EXPR) || has_code(statement, MINUS_EXPR);
}

bool takes_back(const gimple* first, const gimple* second) {
  if (!is_addition(first) || !is_addition(second) ||
      original_of(gimple_assign_rhs1(second)) != gimple_assign_lhs(first)) {
    return false;
  }
  tree added = original_of(gimple_assign_rhs2(first));
  tree taken = original_of(gimple_assign_rhs2(second));
  if (gimple_assign_rhs_code(first) != gimple_assign_rhs_code(second))
    return operand_equal_p(added, taken);
  return TREE_CODE(added) == REAL_CST &&
         operand_equal_p(fold_build1(NEGATE_EXPR, TREE_TYPE(added), added), taken);
}

bool is_real_call(const gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return false;
  tree callee = gimple_call_fndecl(statement);
  return callee == nullptr || !fndecl_built_in_p(callee);
}

std::string callee_name(const gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : nullptr;
  if (callee == nullptr || DECL_NAME(callee) == nullptr) return {};
  std::string name = IDENTIFIER_POINTER(DECL_NAME(callee));
  for (char& letter : name) letter = static_cast<char>(TOLOWER(letter));
  constexpr std::string_view kBuiltin = "__builtin_";
  return name.starts_with(kBuiltin) ? name.substr(kBuiltin.size()) : name;
}

bool is_opaque_call(const gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return false;
  if (is_real_call(statement) || stmt_can_throw_internal(cfun, const_cast<gimple*>(statement)))
    return true;
  // The math library's routines write errno, and nothing else.
  tree result = gimple_call_return_type(as_a<const gcall*>(statement));
  return gimple_vdef(statement) != nullptr && !FLOAT_TYPE_P(result);
}

gassign* load_of(tree value) {
  gassign* definition = assignment_of(original_of(value));
  if (has_code(definition, VIEW_CONVERT_EXPR) && !is_load(definition))
    definition = assignment_of(TREE_OPERAND(gimple_assign_rhs1(definition), 0));
  return is_load(definition) ? definition : nullptr;
}

std::vector<gimple*> users_of(tree name) {
  std::vector<gimple*> users;
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST(use, uses, name) {
    if (!is_gimple_debug(USE_STMT(use))) users.push_back(USE_STMT(use));
  }
  return users;
}

std::vector<gimple*> statements_of(function* body) {
  std::vector<int> order(static_cast<std::size_t>(n_basic_blocks_for_fn(body)));
  order.resize(static_cast<std::size_t>(
      pre_and_rev_post_order_compute_fn(body, nullptr, order.data(), false)));
  std::vector<gimple*> statements;
  for (const int block : order)
    append_statements(BASIC_BLOCK_FOR_FN(body, static_cast<unsigned>(block)), statements);
  return statements;
}

std::vector<gimple*> statements_of(const Loop* loop) {
  basic_block* const blocks = get_loop_body_in_dom_order(loop);
  std::vector<gimple*> statements;
  for (unsigned i = 0; i < loop->num_nodes; ++i) append_statements(blocks[i], statements);
  free(blocks);
  return statements;
}

std::vector<gimple*> statements_of(basic_block block) {
  std::vector<gimple*> statements;
  append_statements(block, statements);
  return statements;
}

bool is_inside(const gimple* statement, const Loop* loop) {
  return gimple_bb(statement) != nullptr && flow_bb_inside_loop_p(loop, gimple_bb(statement));
}

Loop* loop_of(const gimple* statement) {
  Loop* const loop = gimple_bb(statement) != nullptr ? gimple_bb(statement)->loop_father : nullptr;
  return loop != nullptr && loop_depth(loop) > 0 ? loop : nullptr;
}

Loop* loop_around(const Loop* loop) { return loop_depth(loop) > 1 ? loop_outer(loop) : nullptr; }

std::vector<Loop*> loops_of(function* body) {
  std::vector<Loop*> loops;
  append_inner_loops(loops_for_fn(body)->tree_root, loops);
  return loops;
}

std::size_t rounds_of(Loop* loop) {
  tree count = number_of_latch_executions(loop);
  return tree_fits_uhwi_p(count) ? tree_to_uhwi(count) : SIZE_MAX;
}

}  // namespace redscope::plugin
