#include "src/compiler/plugin/loans.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

constexpr std::size_t kBytesPerTest = 96;
constexpr std::size_t kMostTests = 6;

tree element_behind(tree pointer_type) { return strip_array_types(TREE_TYPE(pointer_type)); }

/// Of a Fortran array. Its first member points to the elements.
bool is_descriptor(tree type) {
  tree first = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : nullptr;
  return first != nullptr && lang_GNU_Fortran() && DECL_NAME(first) != nullptr &&
         id_equal(DECL_NAME(first), "data") && POINTER_TYPE_P(TREE_TYPE(first));
}

bool is_known_to_be_rebuilt(tree callee) {
  cgraph_node* const node = callee != nullptr ? cgraph_node::get(callee) : nullptr;
  return node != nullptr && !DECL_EXTERNAL(callee) && !DECL_WEAK(callee) &&
         (node->definition || TREE_ASM_WRITTEN(callee));
}

/// 0 if the pointer may be to an array of any length.
std::size_t bytes_behind(tree pointer) {
  if (TREE_CODE(pointer) == ADDR_EXPR) {
    tree object = TREE_OPERAND(pointer, 0);
    tree variable = variable_of(object);
    if (variable != nullptr && (object == variable || AGGREGATE_TYPE_P(TREE_TYPE(object))))
      return bytes_of(TREE_TYPE(object));
  }
  return TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE ? bytes_of(TREE_TYPE(TREE_TYPE(pointer)))
                                                         : 0;
}

std::optional<Loan> loan_of(gcall* call, unsigned index, tree formal) {
  tree argument = gimple_call_arg(call, index);
  if (!POINTER_TYPE_P(formal) || !POINTER_TYPE_P(TREE_TYPE(argument)) || CONSTANT_CLASS_P(argument))
    return {};
  const bool is_address = TREE_CODE(argument) == ADDR_EXPR;
  const int flags = gimple_call_arg_flags(call, index);
  tree element = element_behind(formal);
  if ((flags & EAF_UNUSED) != 0 || TYPE_READONLY(element)) return {};
  if (is_address && is_descriptor(element_behind(TREE_TYPE(argument)))) {
    // Fortran's own library takes its result first.
    const bool is_input = index > 0 && callee_name(call).starts_with("_gfortran_");
    if (is_input || (flags & EAF_NO_INDIRECT_CLOBBER) != 0) return {};
    tree offset = build_int_cst(build_pointer_type(char_type_node), 0);
    return {{fold_build2(MEM_REF, ptr_type_node, argument, offset), 0}};
  }
  if ((flags & EAF_NO_DIRECT_CLOBBER) != 0 ||
      (is_address && TREE_READONLY(TREE_OPERAND(argument, 0)))) {
    return {};
  }
  if (RECORD_OR_UNION_TYPE_P(element) && contains_float(element))
    return {{argument, bytes_of(element), true}};
  const bool is_as_bytes =
      bytes_of(element) == 1 && contains_float(element_behind(TREE_TYPE(argument)));
  if (!VOID_TYPE_P(element) && !is_float(element) && !is_as_bytes) return {};
  return {{argument, bytes_behind(argument)}};
}

}  // namespace

tree Loan::may_have_shadows() const {
  if (!is_struct || bytes > kMostTests * kBytesPerTest) return boolean_true_node;
  tree may_have = boolean_false_node;
  for (std::size_t at = 0; at < bytes; at += kBytesPerTest) {
    tree part = fold_build_pointer_plus(address, size_constant(at));
    may_have = either(may_have, may_have_shadow(part, std::min(kBytesPerTest, bytes - at), false));
  }
  return may_have;
}

std::vector<Loan> loans_of(gcall* call) {
  if (is_known_to_be_rebuilt(gimple_call_fndecl(call)) || is_mpi_reduction(call)) return {};
  std::vector<Loan> loans;
  tree formal = TYPE_ARG_TYPES(gimple_call_fntype(call));
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = formal != nullptr ? TREE_VALUE(formal) : TREE_TYPE(gimple_call_arg(call, i));
    if (formal != nullptr) formal = TREE_CHAIN(formal);
    if (const std::optional<Loan> loan = loan_of(call, i, type)) loans.push_back(*loan);
  }
  return loans;
}

bool may_be_loan(tree type) {
  if (!POINTER_TYPE_P(type)) return false;
  tree element = element_behind(type);
  return !TYPE_READONLY(element) && (VOID_TYPE_P(element) || bytes_of(element) == 1 ||
                                     contains_float(element) || is_descriptor(element));
}

}  // namespace redscope::plugin
