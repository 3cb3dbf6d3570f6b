#include "src/compiler/plugin/places.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit on how far these follow an expression, which keeps compile time linear.
constexpr int kMostDepth = 16;

/// Looks through copies, to the address of a variable if it is one.
tree plainest(tree value) {
  for (;;) {
    gassign* const definition = assignment_of(value);
    if (!has_code(definition, SSA_NAME) && !has_code(definition, ADDR_EXPR)) return value;
    value = gimple_assign_rhs1(definition);
  }
}

/// `*&x` is x.
tree simplified(tree expression) {
  expression = plainest(expression);
  if (TREE_CODE(expression) != MEM_REF || !integer_zerop(TREE_OPERAND(expression, 1)))
    return expression;
  tree pointer = plainest(TREE_OPERAND(expression, 0));
  const bool is_whole =
      TREE_CODE(pointer) == ADDR_EXPR &&
      types_compatible_p(TREE_TYPE(TREE_OPERAND(pointer, 0)), TREE_TYPE(expression));
  return is_whole ? simplified(TREE_OPERAND(pointer, 0)) : expression;
}

bool is_same(tree a, tree b, int depth) {
  if (a == nullptr || b == nullptr) return a == b;
  a = simplified(a);
  b = simplified(b);
  if (a == b) return true;
  if (TREE_CODE(a) != TREE_CODE(b) || depth > kMostDepth) return false;
  if (TREE_CODE(a) == INTEGER_CST) return tree_int_cst_equal(a, b) != 0;
  if (!types_compatible_p(TREE_TYPE(a), TREE_TYPE(b))) return false;
  if (EXPR_P(a)) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(a); ++i)
      if (!is_same(TREE_OPERAND(a, i), TREE_OPERAND(b, i), depth + 1)) return false;
    return true;
  }
  gassign* const first = assignment_of(a);
  gassign* const second = assignment_of(b);
  if (first == nullptr || !has_code(second, gimple_assign_rhs_code(first))) return false;
  for (unsigned i = 1; i < gimple_num_ops(first); ++i)
    if (!is_same(gimple_op(first, i), gimple_op(second, i), depth + 1)) return false;
  if (!is_load(first)) return true;
  if (gimple_has_volatile_ops(first)) return false;
  return gimple_vuse(first) == gimple_vuse(second);
}

hashval_t spelling_from(tree expression, int depth) {
  constexpr int kMostSpelled = 6;
  if (expression == nullptr) return 0;
  expression = simplified(expression);
  gimple* const definition =
      TREE_CODE(expression) == SSA_NAME ? SSA_NAME_DEF_STMT(expression) : nullptr;
  const bool is_computed =
      definition != nullptr && (is_gimple_assign(definition) || is_gimple_call(definition));
  if (depth == kMostSpelled || (!is_computed && !EXPR_P(expression)))
    return iterative_hash_expr(expression, 0);
  inchash::hash hash(is_computed && is_gimple_assign(definition)
                         ? gimple_assign_rhs_code(definition)
                         : TREE_CODE(expression));
  for (unsigned i = 1; is_computed && i < gimple_num_ops(definition); ++i)
    hash.merge_hash(spelling_from(gimple_op(definition, i), depth + 1));
  for (int i = 0; !is_computed && i < TREE_OPERAND_LENGTH(expression); ++i)
    hash.merge_hash(spelling_from(TREE_OPERAND(expression, i), depth));
  return hash.end();
}

bool is_known_before(tree name, const gimple* statement) {
  const gimple* const definition = SSA_NAME_DEF_STMT(name);
  if (SSA_NAME_IS_DEFAULT_DEF(name)) return true;
  if (gimple_bb(definition) != gimple_bb(statement))
    return dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), gimple_bb(definition));
  return gimple_code(definition) == GIMPLE_PHI || gimple_uid(definition) < gimple_uid(statement);
}

/// A pointer or an index may be loaded early, if it is a member or a variable.
tree made_before(tree expression, const gimple* statement, int depth) {
  if (depth > kMostDepth) return nullptr;
  if (TREE_CODE(expression) == SSA_NAME) {
    if (is_known_before(expression, statement)) return expression;
    gassign* const definition = assignment_of(expression);
    if (definition == nullptr || gimple_has_volatile_ops(definition)) return nullptr;
    const bool is_reached =
        dominated_by_p(CDI_POST_DOMINATORS, gimple_bb(statement), gimple_bb(definition));
    if (gimple_could_trap_p(definition) && !is_reached) return nullptr;
    const tree_code code = gimple_assign_rhs_code(definition);
    tree type = TREE_TYPE(expression);
    tree first = gimple_assign_rhs1(definition);
    switch (get_gimple_rhs_class(code)) {
      case GIMPLE_SINGLE_RHS: expression = first; break;
      case GIMPLE_UNARY_RHS: expression = build1(code, type, first); break;
      case GIMPLE_BINARY_RHS:
        expression = build2(code, type, first, gimple_assign_rhs2(definition));
        break;
      default: return nullptr;
    }
    return made_before(expression, statement, depth + 1);
  }
  if (!EXPR_P(expression)) return expression;
  tree copy = copy_node(expression);
  for (int i = 0; i < TREE_OPERAND_LENGTH(copy); ++i) {
    tree& operand = TREE_OPERAND(copy, i);
    if (operand == nullptr) continue;
    operand = made_before(operand, statement, depth);
    if (operand == nullptr) return nullptr;
  }
  return copy;
}

/// The constant that a loop adds to its counter; 0 if the value is no such counter.
std::int64_t step_of(tree counter) {
  const auto* const phi = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(counter));
  Loop* const loop = phi != nullptr ? loop_of(phi) : nullptr;
  if (loop == nullptr || loop->header != gimple_bb(phi)) return 0;
  gassign* const next = assignment_of(plainest(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop))));
  if (!has_code(next, PLUS_EXPR) && !has_code(next, POINTER_PLUS_EXPR)) return 0;
  tree step = gimple_assign_rhs2(next);
  return cst_and_fits_in_hwi(step) ? int_cst_value(step) : 0;
}

Object object_from(tree pointer, int depth);

Object object_at(tree place, int depth) {
  Object members;
  for (; handled_component_p(place); place = TREE_OPERAND(place, 0))
    if (TREE_CODE(place) == COMPONENT_REF) members.push_back(TREE_OPERAND(place, 1));
  Object object =
      TREE_CODE(place) == MEM_REF ? object_from(TREE_OPERAND(place, 0), depth + 1) : Object{place};
  object.insert(object.end(), members.rbegin(), members.rend());
  return object;
}

Object object_from(tree pointer, int depth) {
  if (TREE_CODE(pointer) == ADDR_EXPR) return object_at(TREE_OPERAND(pointer, 0), depth);
  if (TREE_CODE(pointer) != SSA_NAME || depth > kMostDepth) return {pointer};
  gimple* const definition = SSA_NAME_DEF_STMT(pointer);
  if (is_load(definition)) return object_at(gimple_assign_rhs1(definition), depth);
  tree from = nullptr;
  if (const auto* const phi = dyn_cast<gphi*>(definition)) {
    Loop* const loop = loop_of(phi);
    const bool is_header = loop != nullptr && loop->header == gimple_bb(phi);
    from = is_header ? PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop))
                     : gimple_phi_arg_def(phi, 0);
  } else if (is_gimple_assign(definition)) {
    from = gimple_assign_rhs1(definition);
  } else if (is_real_call(definition) && gimple_call_num_args(definition) > 0) {
    from = gimple_call_arg(definition, 0);  // such as a vector's operator[] or data()
  }
  return from != nullptr && POINTER_TYPE_P(TREE_TYPE(from)) ? object_from(from, depth + 1)
                                                            : Object{pointer};
}

}  // namespace

tree place_of(const gimple* access) { return gimple_op(access, is_load(access) ? 1 : 0); }

bool is_plain_memory(tree place) {
  tree base = get_base_address(place);
  if (base == nullptr || bytes_of(TREE_TYPE(place)) == 0) return false;
  const bool is_variable =
      VAR_P(base) || TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL;
  if (!is_variable && TREE_CODE(base) != MEM_REF && TREE_CODE(base) != TARGET_MEM_REF) return false;
  return TYPE_ADDR_SPACE(TREE_TYPE(base)) == ADDR_SPACE_GENERIC && !is_gimple_reg(base) &&
         !may_be_nonaddressable_p(place);
}

tree variable_of(tree place) {
  tree base = get_base_address(place);
  if (base != nullptr && TREE_CODE(base) == MEM_REF) {
    tree pointer = plainest(TREE_OPERAND(base, 0));
    if (TREE_CODE(pointer) == ADDR_EXPR) return variable_of(TREE_OPERAND(pointer, 0));
  }
  return base != nullptr && DECL_P(base) ? base : nullptr;
}

bool is_private(tree place) {
  tree variable = variable_of(place);
  if (variable != nullptr && TREE_CODE(variable) == RESULT_DECL &&
      aggregate_value_p(variable, cfun->decl) != 0)
    return false;
  return variable != nullptr && !TREE_ADDRESSABLE(variable) && !is_global_var(variable);
}

tree block_copied_by(const gimple* store) {
  if (!is_store(store)) return nullptr;
  const gimple* const load =
      gimple_assign_load_p(store) ? store : load_of(gimple_assign_rhs1(store));
  tree source = load != nullptr ? gimple_assign_rhs1(load) : nullptr;
  return source != nullptr && !is_float(TREE_TYPE(source)) && is_plain_memory(source) ? source
                                                                                      : nullptr;
}

bool same_place(tree a, tree b) { return is_same(a, b, 0); }

hashval_t spelling_of(tree expression) { return spelling_from(expression, 0); }

tree value_before(tree value, const gimple* statement) { return made_before(value, statement, 0); }

tree address_before(tree place, const gimple* statement) {
  tree early = made_before(place, statement, 0);
  return early != nullptr ? address_of(early) : nullptr;
}

Object object_of(tree place) { return object_at(place, 0); }
Object object_behind(tree pointer) { return object_from(pointer, 0); }

LinearAddress::LinearAddress(tree place) {
  poly_int64 bits = 0;
  poly_int64 position = 0;
  tree index = nullptr;
  machine_mode mode{};
  std::array<int, 3> ignored{};
  tree base = get_inner_reference(place, &bits, &position, &index, &mode, ignored.data(),
                                  &ignored[1], &ignored[2]);
  offset = position.coeffs[0] / BITS_PER_UNIT;
  if (index != nullptr) add(index, 1, 0);
  if (TREE_CODE(base) != MEM_REF) return;
  add(TREE_OPERAND(base, 0), 1, 0);
  add(TREE_OPERAND(base, 1), 1, 0);
}

std::int64_t LinearAddress::stride_in(const Loop* loop) const {
  const auto found = strides.find(loop);
  return found != strides.end() ? found->second : 0;
}

void LinearAddress::add(tree expression, std::int64_t factor, int depth) {
  const auto times = [&](std::int64_t other) {  // which may wrap around
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(factor) *
                                     static_cast<std::uint64_t>(other));
  };
  if (cst_and_fits_in_hwi(expression)) {
    offset += times(int_cst_value(expression));
    return;
  }
  gassign* const definition = assignment_of(expression);
  const tree_code code =
      definition != nullptr ? gimple_assign_rhs_code(definition) : TREE_CODE(expression);
  const auto operand = [&](int i) {
    return definition != nullptr ? gimple_op(definition, static_cast<unsigned>(i) + 1)
                                 : TREE_OPERAND(expression, i);
  };
  if (depth < kMostDepth / 2) {
    if (CONVERT_EXPR_CODE_P(code) || has_code(definition, SSA_NAME))
      return add(operand(0), factor, depth);
    if (code == MULT_EXPR && cst_and_fits_in_hwi(operand(1)))
      return add(operand(0), times(int_cst_value(operand(1))), depth + 1);
    if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR) {
      add(operand(0), factor, depth + 1);
      return add(operand(1), code == MINUS_EXPR ? times(-1) : factor, depth + 1);
    }
  }
  multiples[spelling_of(expression)] += factor;
  if (TREE_CODE(expression) == SSA_NAME && step_of(expression) != 0)
    strides[loop_of(SSA_NAME_DEF_STMT(expression))] += times(step_of(expression));
}

}  // namespace redscope::plugin
