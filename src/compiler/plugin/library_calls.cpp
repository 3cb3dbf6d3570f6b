#include "src/compiler/plugin/library_calls.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/operations.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

struct BlasRoutine {
  compiled::Blas routine;
  tree element;

  /// The argument that is the second vector, or the only one.
  [[nodiscard]] unsigned second() const { return routine == compiled::kDot ? 3 : 1; }
};

/// Knows Fortran's names and CBLAS's, with and without the suffix of a 64-bit interface.
std::optional<BlasRoutine> blas_routine_of(tree function) {
  if (function == nullptr || !TREE_PUBLIC(function)) return {};
  std::string symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
  for (char& letter : symbol) letter = static_cast<char>(TOLOWER(letter));
  const bool is_c = symbol.starts_with("cblas_");
  if (is_c) symbol.erase(0, strlen("cblas_"));
  for (const auto& [stem, routine] :
       {std::pair{"dot", compiled::kDot}, std::pair{"asum", compiled::kAsum},
        std::pair{"nrm2", compiled::kNrm2}}) {
    if (symbol.find(stem) != 1) continue;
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

bool has_blas_name(tree function) { return blas_routine_of(function).has_value(); }

bool is_blas_call(gcall* call) {
  const std::optional<BlasRoutine> blas = blas_routine_of(gimple_call_fndecl(call));
  if (!blas || !DECL_EXTERNAL(gimple_call_fndecl(call)) || is_excluded(call)) return false;
  const unsigned second = blas->second();
  const auto is_vector = [&](unsigned index) {
    return POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, index))) &&
           integer_argument(call, index + 1) != nullptr;
  };
  return gimple_call_num_args(call) == second + 2 && integer_argument(call, 0) != nullptr &&
         is_vector(1) && is_vector(second);
}

tree blas_residual(Code& code, gcall* call) {
  const BlasRoutine blas = blas_routine_of(gimple_call_fndecl(call)).value_or(BlasRoutine{});
  add_to_list(call, "followed: a sum of BLAS, if a library makes it");
  return code.call(
      routines::kBlas,
      {size_constant(blas.routine), size_constant(how_for(blas.element)), gimple_call_lhs(call),
       integer_argument(call, 0), gimple_call_arg(call, 1), integer_argument(call, 2),
       gimple_call_arg(call, blas.second()), integer_argument(call, blas.second() + 1)});
}

}  // namespace redscope::plugin
