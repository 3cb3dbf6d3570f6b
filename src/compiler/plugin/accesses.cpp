#include "src/compiler/plugin/accesses.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/scratch.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using Kind = Access::Kind;

/// A chosen limit on the branches through which a copy is followed.
constexpr int kMostMerges = 2;

bool may_hold_residuals(tree place) {
  if (!is_plain_memory(place) || TREE_THIS_VOLATILE(place) || is_own_memory(place) ||
      is_private(place))
    return false;
  tree variable = variable_of(place);
  return variable == nullptr || !TREE_READONLY(variable) || !is_global_var(variable);
}

/// GCC turns a short memcpy into a load and a store of an integer or of bytes.
bool may_be_floats(tree place) {
  return contains_float(TREE_TYPE(place)) ||
         (bytes_of(TREE_TYPE(place)) >= sizeof(float) && TREE_CODE(place) == MEM_REF &&
          get_alias_set(place) == 0 && TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(place, 1))));
}

bool is_merge(const gimple* statement) {
  return gimple_code(statement) == GIMPLE_PHI &&
         (loop_of(statement) == nullptr || loop_of(statement)->header != gimple_bb(statement));
}

bool comes_from_loads(tree value, int merges = 0) {
  if (TREE_CODE(value) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value)) return false;
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (is_load(definition)) return may_hold_residuals(place_of(definition)) || is_pinned(definition);
  if (has_code(definition, SSA_NAME))
    return comes_from_loads(gimple_assign_rhs1(definition), merges);
  if (!is_merge(definition) || merges == kMostMerges) return false;
  // A choice between a load and a computed value is a limiter or the like, and no copy.
  for (unsigned i = 0; i < gimple_phi_num_args(definition); ++i) {
    tree argument = gimple_phi_arg_def(definition, i);
    if (!comes_from_loads(argument, merges + 1)) return false;
  }
  return true;
}

/// What a program writes to a binary file, a restart reads back with no residuals. So both forget
/// them.
std::optional<Access> access_of_library(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  if (callee == nullptr || !DECL_EXTERNAL(callee)) return {};
  const std::string_view symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  const auto is_any = [&](unsigned arguments, std::initializer_list<std::string_view> symbols) {
    return gimple_call_num_args(call) >= arguments && std::ranges::count(symbols, symbol) > 0;
  };
  const auto access = [&](Kind kind, unsigned to, tree from, tree bytes) {
    tree pointer = gimple_call_arg(call, to);
    const bool is_typed = POINTER_TYPE_P(TREE_TYPE(pointer)) &&
                          (bytes == nullptr || INTEGRAL_TYPE_P(TREE_TYPE(bytes)));
    return is_typed
               ? std::optional(Access{
                     .kind = kind, .statement = call, .to = pointer, .from = from, .bytes = bytes})
               : std::nullopt;
  };
  const auto argument = [&](unsigned i) { return gimple_call_arg(call, i); };
  if (is_any(4, {"fwrite", "fread"}) && INTEGRAL_TYPE_P(TREE_TYPE(argument(1))) &&
      INTEGRAL_TYPE_P(TREE_TYPE(argument(2))))
    return access(Kind::store, 0, nullptr, word_operation(MULT_EXPR, argument(1), argument(2)));
  if (is_any(3, {"write", "read", "pwrite", "pread", "_ZNSo5writeEPKcl", "_ZNSi4readEPcl"}))
    return access(Kind::store, 1, nullptr, argument(2));
  if (is_any(3, {"_gfortran_transfer_real", "_gfortran_transfer_real_write"}))
    return access(Kind::transfer, 1, argument(0), argument(2));
  if (is_any(2, {"_gfortran_transfer_array", "_gfortran_transfer_array_write"}))
    return access(Kind::transfer, 1, argument(0), size_constant(0));
  if (is_any(2, {"_gfortran_internal_unpack"}))
    return access(Kind::packing, 1, argument(0), nullptr);
  tree packed = gimple_call_lhs(call);
  if (!is_any(1, {"_gfortran_internal_pack"}) || packed == nullptr || TREE_CODE(packed) != SSA_NAME)
    return {};
  return Access{.kind = Kind::packing, .statement = call, .to = packed, .from = argument(0)};
}

std::optional<Access> access_of_call(gcall* call) {
  const auto is_any = [&](std::initializer_list<built_in_function> builtins) {
    return std::ranges::any_of(
        builtins, [&](built_in_function builtin) { return gimple_call_builtin_p(call, builtin); });
  };
  const auto argument = [&](unsigned i) { return gimple_call_arg(call, i); };
  if (is_any({BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMPCPY, BUILT_IN_MEMCPY_CHK,
              BUILT_IN_MEMMOVE_CHK, BUILT_IN_MEMPCPY_CHK}))
    return Access{.kind = Kind::copy,
                  .statement = call,
                  .to = argument(0),
                  .from = argument(1),
                  .bytes = argument(2)};
  if (is_any({BUILT_IN_MEMSET, BUILT_IN_MEMSET_CHK}))
    return Access{.kind = Kind::store, .statement = call, .to = argument(0), .bytes = argument(2)};
  if (const std::optional<Access> access = access_of_library(call)) return access;
  tree result = gimple_call_lhs(call);
  if (result == nullptr) return {};
  if (is_any({BUILT_IN_CALLOC}) && TREE_CODE(result) == SSA_NAME)
    return Access{.kind = Kind::store,
                  .statement = call,
                  .to = result,
                  .bytes = word_operation(MULT_EXPR, argument(0), argument(1))};
  if (TREE_CODE(result) == SSA_NAME || !contains_float(TREE_TYPE(result)) ||
      !may_hold_residuals(result))
    return {};
  return Access{Kind::store, call, result};
}

/// Fortran assigns to a vector subscript through a temporary. Once its short loop is unrolled, the
/// optimiser drops the load, and the store gets the total that went into that temporary.
tree temporary_with(tree value, const gimple* store) {
  if (TREE_CODE(value) != SSA_NAME) return nullptr;
  for (const gimple* const user : users_of(value)) {
    tree variable = is_store(user) && is_pinned(user) ? variable_of(place_of(user)) : nullptr;
    if (variable != nullptr && VAR_P(variable) && DECL_ARTIFICIAL(variable) &&
        dominated_by_p(CDI_DOMINATORS, gimple_bb(store), gimple_bb(user)))
      return place_of(user);
  }
  return nullptr;
}

std::optional<Access> access_of_store(gimple* store) {
  tree place = place_of(store);
  tree value = gimple_assign_rhs1(store);
  if (!may_be_floats(place) || !may_hold_residuals(place)) return {};
  const gimple* const load = gimple_assign_load_p(store) ? store : assignment_of(value);
  if (load != nullptr && gimple_assign_load_p(load) && gimple_vuse(load) == gimple_vuse(store)) {
    tree source = gimple_assign_rhs1(load);
    const bool is_total =
        TREE_THIS_VOLATILE(source) && is_plain_memory(source) && !is_own_memory(source);
    if (may_hold_residuals(source) || is_total) return Access{Kind::copy, store, place, source};
  }
  if (tree source = is_float(TREE_TYPE(place)) ? temporary_with(value, store) : nullptr)
    return Access{Kind::copy, store, place, source};
  // A loop that fills an array with one value starts no sums.
  const bool is_carried = is_float(TREE_TYPE(place)) && comes_from_loads(value) &&
                          (loop_of(store) == nullptr || loop_of(store)->inner != nullptr ||
                           is_inside(SSA_NAME_DEF_STMT(value), loop_of(store)));
  return Access{is_carried ? Kind::carried : Kind::store, store, place};
}

/// A private struct that is filled by copies and then copied on, as a message may be.
void note_private_buffers(const std::vector<gimple*>& statements) {
  std::map<tree, tree> filled;  // and from which other such struct
  for (gimple* const store : statements) {
    if (!is_store(store) || !is_plain_memory(place_of(store))) continue;
    tree place = place_of(store);
    const gimple* const load =
        gimple_assign_load_p(store) ? store : load_of(gimple_assign_rhs1(store));
    tree source = load != nullptr ? gimple_assign_rhs1(load) : nullptr;
    if (source != nullptr && filled.contains(variable_of(source)) && !is_private(place)) {
      for (tree variable = variable_of(source); variable != nullptr && is_private(variable);
           variable = filled[variable])
        address_of(variable);
    }
    if (!is_private(place) || !may_be_floats(place)) continue;
    if (source != nullptr && filled.contains(variable_of(source)))
      filled.try_emplace(variable_of(place), variable_of(source));
    if (source != nullptr ? may_hold_residuals(source)
                          : comes_from_loads(gimple_assign_rhs1(store)))
      filled.try_emplace(variable_of(place), nullptr);
  }
}

}  // namespace

bool is_pinned(const gimple* statement) {
  return (is_load(statement) || is_store(statement)) && gimple_has_volatile_ops(statement) &&
         may_be_floats(place_of(statement)) && !is_own_memory(place_of(statement));
}

bool is_read(const gimple* statement) {
  if (!is_load(statement) || !is_float(TREE_TYPE(place_of(statement))) ||
      !may_hold_residuals(place_of(statement)))
    return false;
  return std::ranges::none_of(users_of(gimple_assign_lhs(statement)), [](const gimple* user) {
    return is_store(user) || (is_merge(user) && comes_from_loads(gimple_phi_result(user)));
  });
}

std::vector<Access> find_accesses(const std::vector<gimple*>& statements) {
  note_private_buffers(statements);
  const Scratch scratch(statements);
  std::vector<Access> accesses;
  for (gimple* const statement : statements) {
    std::optional<Access> access;
    if (auto* const call = dyn_cast<gcall*>(statement)) {
      access = access_of_call(call);
    } else if (is_store(statement)) {
      access = access_of_store(statement);
    } else if (loop_of(statement) != nullptr && is_read(statement)) {
      access = Access{Kind::read, statement, place_of(statement)};
    }
    if (access && (access->place == nullptr || !scratch.holds(access->place)))
      accesses.push_back(*access);
  }
  return accesses;
}

}  // namespace redscope::plugin
