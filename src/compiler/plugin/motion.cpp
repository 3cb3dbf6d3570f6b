#include "src/compiler/plugin/motion.hpp"

#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

std::uint64_t bit_for(tree index) { return std::uint64_t{1} << spelling_of(index) % 64; }

/// The motion of an index that was found with the help of something that moves as `key` does.
Motion looked_up(tree index, Motion key, LoopSet Motion::*kind) {
  key.is_looked_up = true;
  if (key.counted != 0) key.moving_indices = bit_for(index);
  if (key.loops() == 0) key.fixed_indices = bit_for(index);
  key.*kind |= std::exchange(key.counted, 0);
  return key;
}

/// gfortran keeps an array's bounds and strides in such a struct.
bool is_in_descriptor(tree place) {
  if (TREE_CODE(place) != COMPONENT_REF) return false;
  tree name = TYPE_IDENTIFIER(DECL_CONTEXT(TREE_OPERAND(place, 1)));
  const std::string_view text = name != nullptr ? IDENTIFIER_POINTER(name) : "";
  return text == "descriptor_dimension" ||
         (text.starts_with("array") && text.size() > 7 && ISDIGIT(text[5]) && text[7] == '_');
}

bool is_array_element(tree place) {
  for (; handled_component_p(place); place = TREE_OPERAND(place, 0))
    if (TREE_CODE(place) == ARRAY_REF) return true;
  return TREE_CODE(place) == MEM_REF &&
         has_code(assignment_of(TREE_OPERAND(place, 0)), POINTER_PLUS_EXPR);
}

/// The innermost of the loops around `statement` that holds one of `writers`.
LoopSet shared_with(const std::set<Loop*>& writers, const gimple* statement) {
  constexpr std::size_t kMostWriters = 64;  // which keeps compile time linear
  Loop* const own = gimple_bb(statement)->loop_father;
  if (writers.size() > kMostWriters) return only(loop_of(statement));
  LoopSet innermost = 0;
  for (Loop* const writer : writers) {
    Loop* const common = find_common_loop(writer, own);
    if (loop_depth(common) > 0) innermost = std::max(innermost, only(common));
  }
  return innermost;
}

std::vector<tree> locals_written_by(const gimple* statement) {
  std::vector<tree> variables;
  const auto note = [&](tree place) {
    tree variable = place != nullptr ? variable_of(place) : nullptr;
    if (variable != nullptr && !is_global_var(variable)) variables.push_back(variable);
  };
  note(gimple_get_lhs(statement));
  for (unsigned i = 0; is_real_call(statement) && i < gimple_call_num_args(statement); ++i) {
    tree argument = gimple_call_arg(statement, i);
    if (TREE_CODE(argument) == ADDR_EXPR) note(TREE_OPERAND(argument, 0));
  }
  return variables;
}

bool is_index_type(tree type) { return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type); }

/// Such as `matrix->width`, perhaps converted, or with a constant added.
bool is_member(tree value, int steps = 0) {
  const gassign* const definition = assignment_of(value);
  if (definition == nullptr || steps > 2) return false;
  if (is_load(definition))
    return TREE_CODE(place_of(definition)) == COMPONENT_REF &&
           !is_array_element(place_of(definition));
  return (gimple_assign_cast_p(definition) ||
          (has_code(definition, PLUS_EXPR) && CONSTANT_CLASS_P(gimple_assign_rhs2(definition)))) &&
         is_member(gimple_assign_rhs1(definition), steps + 1);
}

}  // namespace

LoopSet only(const Loop* loop) {
  return loop != nullptr ? LoopSet{1} << std::min(loop_depth(loop), 62U) : 0;
}

LoopSet with_outer(const Loop* loop) { return loop != nullptr ? 2 * only(loop) - 2 : 0; }
LoopSet with_inner(const Loop* loop) { return ~(only(loop) - 1); }

Motion& Motion::operator|=(const Motion& other) {
  counted |= other.counted;
  gathered |= other.gathered;
  binned |= other.binned;
  moving_indices |= other.moving_indices;
  fixed_indices |= other.fixed_indices;
  is_looked_up |= other.is_looked_up;
  is_by_thread |= other.is_by_thread;
  return *this;
}

Motions::Motions(const std::vector<gimple*>& statements) : by_version_(num_ssa_names) {
  for (gimple* const statement : statements) note_writes(statement);
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter != nullptr;
       parameter = DECL_CHAIN(parameter)) {
    tree name = INTEGRAL_TYPE_P(TREE_TYPE(parameter)) ? ssa_default_def(cfun, parameter) : nullptr;
    if (name != nullptr) by_version_[SSA_NAME_VERSION(name)].fixed_indices = bit_for(name);
  }
  // The second time, a float brings its motion round its loop.
  for (const bool is_first : {true, false}) {
    for (gimple* const statement : statements) {
      tree name = gimple_get_lhs(statement);
      if (is_first || name == nullptr || FLOAT_TYPE_P(TREE_TYPE(name)))
        note_result(statement, name);
    }
  }
}

void Motions::note_result(gimple* statement, tree name) {
  if (gimple_vdef(statement) != nullptr) {
    LoopSet gathered = 0;
    for (unsigned i = 1; i < gimple_num_ops(statement); ++i)
      gathered |= of(gimple_op(statement, i)).gathered;
    for (tree variable : locals_written_by(statement)) writes_[variable].gathered |= gathered;
  }
  if (name == nullptr || TREE_CODE(name) != SSA_NAME || virtual_operand_p(name)) return;
  const auto* const phi = dyn_cast<gphi*>(statement);
  by_version_[SSA_NAME_VERSION(name)] = phi != nullptr       ? of_phi(phi)
                                        : is_load(statement) ? of_load(statement)
                                                             : of_operation(statement);
}

Motion Motions::of(tree expression) const {
  Motion motion;
  if (expression == nullptr) return motion;
  if (TREE_CODE(expression) == SSA_NAME && SSA_NAME_VERSION(expression) < by_version_.size())
    return by_version_[SSA_NAME_VERSION(expression)];
  for (int i = 0; EXPR_P(expression) && i < TREE_OPERAND_LENGTH(expression); ++i)
    motion |= of(TREE_OPERAND(expression, i));
  return motion;
}

void Motions::note_writes(gimple* statement) {
  Loop* const loop = loop_of(statement);
  if (loop == nullptr || gimple_vdef(statement) == nullptr) return;
  for (tree variable : locals_written_by(statement))
    (is_gimple_call(statement) ? writes_[variable].by_calls : writes_[variable].by_stores)
        .insert(loop);
}

Motion Motions::of_phi(const gphi* phi) const {
  Loop* const loop = loop_of(phi);
  tree name = gimple_phi_result(phi);
  if (loop != nullptr && loop->header == gimple_bb(phi)) {
    Motion motion = of(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop)));
    motion.counted |= only(loop);
    motion.is_by_thread = false;  // each thread starts at its own share
    if (FLOAT_TYPE_P(TREE_TYPE(name)))
      motion |= of(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)));
    const bool is_linked = INTEGRAL_TYPE_P(TREE_TYPE(name)) &&
                           load_of(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop))) != nullptr;
    return is_linked ? looked_up(name, motion, &Motion::gathered) : motion;
  }
  Motion motion;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
    Motion part = of(gimple_phi_arg_def(phi, i));
    Loop* const left = gimple_phi_arg_edge(const_cast<gphi*>(phi), i)->src->loop_father;
    const LoopSet around = with_outer(loop);
    const bool is_searched = (part.loops() & ~around) != 0 && is_index_type(TREE_TYPE(name)) &&
                             loop_depth(left) > 0 &&
                             number_of_latch_executions(left) == chrec_dont_know;
    part.counted = is_searched ? only(loop) : part.counted & around;
    part.gathered &= around;
    part.binned &= around;
    motion |= is_searched ? looked_up(name, part, &Motion::gathered) : part;
  }
  return motion;
}

Motion Motions::of_load(gimple* load) const {
  tree place = gimple_assign_rhs1(load);
  tree name = gimple_assign_lhs(load);
  Motion motion = of(place);
  if (is_in_descriptor(place)) return {.counted = motion.loops()};

  const bool is_element = is_array_element(place);
  const bool is_integer = INTEGRAL_TYPE_P(TREE_TYPE(name));
  bool is_index = is_element || motion.loops() != 0;
  tree variable = variable_of(place);
  const auto writes = writes_.find(variable);
  // Any call may be given a struct, and few change its bounds and pointers.
  if (writes != writes_.end() &&
      (is_element || !AGGREGATE_TYPE_P(TREE_TYPE(variable)) || FLOAT_TYPE_P(TREE_TYPE(name)))) {
    const LoopSet by_calls = shared_with(writes->second.by_calls, load);
    const LoopSet by_stores = shared_with(writes->second.by_stores, load);
    motion.counted |= by_calls | by_stores;
    if (!is_integer)
      motion.gathered |= writes->second.gathered &
                         (2 * std::max({by_calls, by_stores, LoopSet{1}}) - 1) &
                         with_outer(loop_of(load));
    is_index |= by_calls != 0 && by_stores == 0;
  }
  if (is_integer && is_index) return looked_up(name, motion, &Motion::gathered);
  if (is_integer) motion.fixed_indices |= bit_for(name);
  return motion;
}

Motion Motions::of_operation(gimple* statement) const {
  tree name = gimple_get_lhs(statement);
  Motion motion;
  bool has_float = false;
  bool has_pointer = false;
  for (unsigned i = is_gimple_call(statement) ? 3 : 1; i < gimple_num_ops(statement); ++i) {
    tree operand = gimple_op(statement, i);
    if (operand == nullptr) continue;
    motion |= of(operand);
    has_float |= SCALAR_FLOAT_TYPE_P(TREE_TYPE(operand));
    has_pointer |= POINTER_TYPE_P(TREE_TYPE(operand));
  }
  if (!INTEGRAL_TYPE_P(TREE_TYPE(name))) return motion;
  if (is_gimple_call(statement) && callee_name(statement).starts_with("omp_get_thread_num"))
    return {.is_by_thread = true};
  // A member by which an inner loop's counter is multiplied is a stride, and no index.
  for (unsigned side = 1; side <= 2 && has_code(statement, MULT_EXPR); ++side) {
    const LoopSet stride = of(gimple_op(statement, side)).loops();
    Motion counter = of(gimple_op(statement, 3 - side));
    if (stride == 0 || std::bit_floor(counter.counted) <= stride ||
        !is_member(gimple_op(statement, side)))
      continue;
    counter.counted |= stride;
    return counter;
  }
  if (has_float) return looked_up(name, motion, &Motion::binned);
  tree first = has_code(statement, POINTER_DIFF_EXPR) ? gimple_assign_rhs1(statement) : name;
  const bool is_found = has_pointer && motion.loops() != 0 && TREE_CODE(first) == SSA_NAME &&
                        is_real_call(SSA_NAME_DEF_STMT(first));
  return is_found ? looked_up(name, motion, &Motion::gathered) : motion;
}

}  // namespace redscope::plugin
