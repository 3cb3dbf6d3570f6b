#include "src/compiler/plugin/library_calls.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/runtime/abi.hpp"

namespace redscope::plugin {
namespace {

using compiled::Blas;

struct BlasCall {
  Blas routine;
  tree element;
};

/// Knows Fortran's names and CBLAS's, with and without the suffix of a 64-bit interface.
std::optional<BlasCall> blas_call_of(gimple* statement) {
  std::string name = callee_name(statement);
  if (name.empty() || !DECL_EXTERNAL(gimple_call_fndecl(statement))) return {};
  // A module's or a namespace's function of that name is the program's own.
  std::string symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(gimple_call_fndecl(statement)));
  if (symbol.starts_with('_')) return {};
  for (char& letter : symbol) letter = static_cast<char>(TOLOWER(letter));
  const bool is_c = symbol.starts_with("cblas_");
  if (is_c) symbol.erase(0, strlen("cblas_"));
  for (const auto& [stem, routine] : {std::pair{"dot", Blas::dot}, std::pair{"asum", Blas::asum},
                                      std::pair{"nrm2", Blas::nrm2}}) {
    for (const std::string suffix : {is_c ? "" : "_", "64_", "_64", "_64_"}) {
      if (symbol == "d" + (stem + suffix)) return {{routine, double_type_node}};
      if (symbol == "s" + (stem + suffix)) return {{routine, float_type_node}};
    }
  }
  return {};
}

/// Fortran passes the address of an integer, and CBLAS its value. Null if it is neither.
tree integer_argument(gimple* call, unsigned index) {
  tree argument = gimple_call_arg(call, index);
  if (INTEGRAL_TYPE_P(TREE_TYPE(argument))) return argument;
  tree formal = TYPE_ARG_TYPES(gimple_call_fntype(call));
  for (unsigned i = 0; i < index && formal != nullptr; ++i) formal = TREE_CHAIN(formal);
  for (tree type : {formal != nullptr ? TREE_VALUE(formal) : void_type_node, TREE_TYPE(argument)}) {
    if (POINTER_TYPE_P(type) && INTEGRAL_TYPE_P(TREE_TYPE(type)))
      return fold_build2(MEM_REF, TREE_TYPE(type), argument,
                         build_int_cst(build_pointer_type(TREE_TYPE(type)), 0));
  }
  return nullptr;
}

void replace(gimple* call, tree result, tree value, Code& code) {
  basic_block block = gimple_bb(call);
  gimple_call_set_lhs(call, nullptr);
  code.assign(result, value);
  code.put_before(call);
  remove_statement(call);
  gimple_purge_dead_eh_edges(block);
}

}  // namespace

void fold_moves(function* body) {
  for (gimple* const statement : statements_of(body)) {
    const std::string name = callee_name(statement);
    if (name != "move" && name != "forward") continue;
    tree result = gimple_call_lhs(statement);
    tree scope = DECL_CONTEXT(gimple_call_fndecl(statement));
    if (result == nullptr || TREE_CODE(result) != SSA_NAME ||
        gimple_call_num_args(statement) != 1 || !POINTER_TYPE_P(TREE_TYPE(result)) ||
        !is_float(TREE_TYPE(TREE_TYPE(result))) || scope == nullptr ||
        TREE_CODE(scope) != NAMESPACE_DECL || DECL_NAME(scope) == nullptr ||
        !id_equal(DECL_NAME(scope), "std") || stmt_ends_bb_p(statement)) {
      continue;
    }
    replace_uses_by(result, gimple_call_arg(statement, 0));
    remove_statement(statement);
    release_ssa_name(result);
  }
}

void replace_blas(function* body, Editor& editor, Shadows& shadows) {
  for (gimple* const call : statements_of(body)) {
    const std::optional<BlasCall> blas = blas_call_of(call);
    tree result = blas ? gimple_call_lhs(call) : nullptr;
    if (result == nullptr || TREE_CODE(result) != SSA_NAME) continue;
    const unsigned second = blas->routine == Blas::dot ? 3 : 1;
    const char* reason = why_forbidden(call, TREE_TYPE(result));
    if (gimple_call_num_args(call) != second + 2 || integer_argument(call, 0) == nullptr ||
        integer_argument(call, 2) == nullptr || integer_argument(call, second + 1) == nullptr) {
      reason = "its arguments are not declared as BLAS's are";
    }
    if (reason != nullptr) {
      list_left_alone(call, reason);
      continue;
    }
    list_exact(call, "a sum of BLAS");
    Code code(editor, call);
    tree bytes = size_constant(bytes_of(blas->element));
    tree shadow =
        code.call(routines::kBlas,
                  {shadows.new_key(), size_constant(static_cast<std::size_t>(blas->routine)), bytes,
                   integer_argument(call, 0), gimple_call_arg(call, 1), integer_argument(call, 2),
                   gimple_call_arg(call, second), integer_argument(call, second + 1)});
    shadows.set(result, shadow);
    replace(call, result, code.call(routines::kRounded, {shadow, bytes}), code);
  }
}

}  // namespace redscope::plugin
