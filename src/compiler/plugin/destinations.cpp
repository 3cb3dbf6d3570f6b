#include "src/compiler/plugin/destinations.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit: 32 doubles.
constexpr std::size_t kMostBytesPacked = 256;

/// C's MPI_IN_PLACE is a constant, and Fortran's a variable of that name.
bool is_in_place(const Object& operands) {
  return std::ranges::any_of(operands, [](tree part) {
    return TREE_CODE(part) == INTEGER_CST ||
           (DECL_P(part) && DECL_NAME(part) != nullptr &&
            strcasestr(IDENTIFIER_POINTER(DECL_NAME(part)), "in_place") != nullptr);
  });
}

}  // namespace

std::optional<BlockCopy> BlockCopy::of(gimple* statement) {
  for (const built_in_function copier : {BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMPCPY,
                                         BUILT_IN_MEMCPY_CHK, BUILT_IN_MEMMOVE_CHK}) {
    if (gimple_call_builtin_p(statement, copier))
      return {{gimple_call_arg(statement, 0), gimple_call_arg(statement, 1),
               gimple_call_arg(statement, 2)}};
  }
  if (!is_store(statement) || is_float(TREE_TYPE(gimple_assign_lhs(statement)))) return {};
  tree to = gimple_assign_lhs(statement);
  tree from = gimple_assign_rhs1(statement);
  const bool is_untyped = TREE_CODE(to) == MEM_REF && bytes_of(TREE_TYPE(to)) >= sizeof(float) &&
                          (TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(to, 1))) ||
                           TREE_TYPE(TREE_TYPE(TREE_OPERAND(to, 1))) == char_type_node);
  if (!is_untyped && !contains_float(TREE_TYPE(to))) return {};
  gassign* const load = assignment_of(from);
  if (is_load(load) && gimple_vuse(load) == gimple_vuse(statement)) from = gimple_assign_rhs1(load);
  if (!is_plain_memory(to) || !is_plain_memory(from)) return {};
  return {{to, from}};
}

Destinations::Destinations(const std::vector<gimple*>& statements) {
  std::vector<std::pair<Object, Object>> copies;
  for (gimple* const statement : statements) {
    if (is_real_call(statement)) note_call(statement);
    if (const auto copy = BlockCopy::of(statement)) {
      copies.emplace_back(copy->target(), copy->source());
    } else if (is_store(statement) && is_float(TREE_TYPE(gimple_assign_lhs(statement)))) {
      gassign* const load = assignment_of(original_of(gimple_assign_rhs1(statement)));
      if (is_load(load))
        copies.emplace_back(object_of(gimple_assign_lhs(statement)),
                            object_of(gimple_assign_rhs1(load)));
    }
  }
  for (bool has_grown = !reduced_.empty(); has_grown;) {
    has_grown = false;
    for (const auto& [to, from] : copies)
      has_grown |= is_reduced(to) && reduced_.insert(from).second;
  }
}

void Destinations::note_call(gimple* call) {
  for (const Loop* loop = loop_of(call); loop != nullptr; loop = loop_around(loop))
    with_calls_.insert(loop);
  if (is_mpi_reduction(call)) {
    const Object operands = object_behind(gimple_call_arg(call, 0));
    reduced_.insert(is_in_place(operands) ? object_behind(gimple_call_arg(call, 1)) : operands);
    return;
  }
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    if (!POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)))) continue;
    const Object object = object_behind(gimple_call_arg(call, i));
    const std::size_t bytes = VAR_P(object[0]) ? bytes_of(TREE_TYPE(object[0])) : 0;
    if (bytes > 0 && bytes <= kMostBytesPacked && contains_float(TREE_TYPE(object[0])))
      packed_.insert({object[0]});
  }
}

/// A member counts if the whole does.
bool Destinations::has(const std::set<Object>& objects, Object object) {
  for (; !object.empty(); object.pop_back())
    if (objects.contains(object)) return true;
  return false;
}

bool Destinations::is_reduced(const Object& object) const { return has(reduced_, object); }

void Destinations::note_term(tree term, bool is_merged) {
  gassign* const definition = assignment_of(original_of(term));
  if (is_load(definition)) {
    const Object object = object_of(gimple_assign_rhs1(definition));
    summed_.insert(object);
    if (is_merged && auto_var_in_fn_p(object[0], cfun->decl)) reduced_.insert(object);
  } else if (is_addition(definition)) {
    for (tree operand : {gimple_assign_rhs1(definition), gimple_assign_rhs2(definition)})
      if (is_load(assignment_of(original_of(operand)))) note_term(operand, is_merged);
  }
}

}  // namespace redscope::plugin
