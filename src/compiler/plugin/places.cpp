#include "src/compiler/plugin/places.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit on how far these follow an expression, which keeps compile time linear.
constexpr int kMostDepth = 16;

template <class Test>
bool all_operands(tree expression, Test test) {
  for (int i = 0; i < TREE_OPERAND_LENGTH(expression); ++i)
    if (TREE_OPERAND(expression, i) != nullptr && !test(TREE_OPERAND(expression, i))) return false;
  return true;
}

/// A store of a float is taken not to change a pointer or an index, as C's rules promise.
bool may_change_in(tree place, const Loop* loop) {
  return std::ranges::any_of(statements_of(loop), [&](gimple* statement) {
    if (gimple_vdef(statement) == nullptr) return false;
    if (is_store(statement) && is_float(TREE_TYPE(gimple_assign_lhs(statement))) &&
        !is_float(TREE_TYPE(place))) {
      return false;
    }
    return stmt_may_clobber_ref_p(statement, place);
  });
}

bool is_invariant(tree expression, const Loop* loop, int depth) {
  if (depth > kMostDepth) return false;
  const auto test = [&](tree operand) { return is_invariant(operand, loop, depth + 1); };
  if (TREE_CODE(expression) != SSA_NAME)
    return !EXPR_P(expression) || all_operands(expression, test);
  if (!is_inside(SSA_NAME_DEF_STMT(expression), loop)) return true;
  gassign* const definition = assignment_of(expression);
  if (definition == nullptr || gimple_has_volatile_ops(definition)) return false;
  for (unsigned i = 1; i < gimple_num_ops(definition); ++i)
    if (!test(gimple_op(definition, i))) return false;
  return !is_load(definition) || !may_change_in(gimple_assign_rhs1(definition), loop);
}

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

bool is_same(tree a, tree b, const Loop* loop, int depth) {
  if (a == nullptr || b == nullptr) return a == b;
  a = simplified(a);
  b = simplified(b);
  if (a == b) return true;
  if (TREE_CODE(a) != TREE_CODE(b) || depth > kMostDepth) return false;
  if (TREE_CODE(a) == INTEGER_CST) return tree_int_cst_equal(a, b) != 0;
  if (!types_compatible_p(TREE_TYPE(a), TREE_TYPE(b))) return false;
  if (EXPR_P(a)) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(a); ++i)
      if (!is_same(TREE_OPERAND(a, i), TREE_OPERAND(b, i), loop, depth + 1)) return false;
    return true;
  }
  gassign* const first = assignment_of(a);
  gassign* const second = assignment_of(b);
  if (first == nullptr || !has_code(second, gimple_assign_rhs_code(first))) return false;
  for (unsigned i = 1; i < gimple_num_ops(first); ++i)
    if (!is_same(gimple_op(first, i), gimple_op(second, i), loop, depth + 1)) return false;
  if (!is_load(first)) return true;
  if (gimple_has_volatile_ops(first)) return false;
  return gimple_vuse(first) == gimple_vuse(second) ||
         (loop != nullptr && is_inside(first, loop) && is_inside(second, loop) &&
          is_invariant(a, loop, 0));
}

class MotionFinder {
 public:
  explicit MotionFinder(const Loop* loop) : loop_(loop) {}

  Motion of(tree expression) {
    Motion motion;
    const auto add = [&](tree operand) {
      const Motion part = of(operand);
      motion = {motion.is_indexed || part.is_indexed, motion.is_gathered || part.is_gathered,
                motion.is_from_call || part.is_from_call};
      return true;
    };
    if (TREE_CODE(expression) != SSA_NAME) {
      if (EXPR_P(expression)) all_operands(expression, add);
      return motion;
    }
    gimple* const definition = SSA_NAME_DEF_STMT(expression);
    if (!is_inside(definition, loop_)) return motion;
    if (gimple_code(definition) == GIMPLE_PHI) return {.is_indexed = true};
    if (const auto found = known_.find(expression); found != known_.end()) return found->second;
    for (unsigned i = 1; i < gimple_num_ops(definition); ++i)
      if (gimple_op(definition, i) != nullptr) add(gimple_op(definition, i));
    motion.is_from_call |= is_real_call(definition);
    motion.is_gathered |=
        is_load(definition) && motion.is_indexed && INTEGRAL_TYPE_P(TREE_TYPE(expression));
    return known_[expression] = motion;
  }

 private:
  const Loop* loop_;
  std::map<tree, Motion> known_;
};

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

bool stays_put(tree place, const Loop* loop) { return is_invariant(place, loop, 0); }

bool same_place(tree a, tree b, const Loop* loop) { return is_same(a, b, loop, 0); }

Motion motion_of(tree expression, const Loop* loop) {
  return loop != nullptr ? MotionFinder(loop).of(expression) : Motion{};
}

Object object_of(tree place) { return object_at(place, 0); }
Object object_behind(tree pointer) { return object_from(pointer, 0); }

}  // namespace redscope::plugin
