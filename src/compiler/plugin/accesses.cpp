#include "src/compiler/plugin/accesses.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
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
  if (is_load(definition)) return may_hold_residuals(place_of(definition));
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
  tree result = gimple_call_lhs(call);
  const std::string name = callee_name(call);
  if (name == "_gfortran_internal_unpack")
    return Access{.kind = Kind::packing, .statement = call, .to = argument(1), .from = argument(0)};
  if (name == "_gfortran_internal_pack" && result != nullptr && TREE_CODE(result) == SSA_NAME)
    return Access{.kind = Kind::packing, .statement = call, .to = result, .from = argument(0)};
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

/// The functions of this file that are done, and that call no code which could send a message.
std::set<unsigned> closed_functions;

bool may_send(const gimple* statement) {
  tree callee = is_real_call(statement) ? gimple_call_fndecl(statement) : nullptr;
  return is_real_call(statement) && !is_own_call(statement) &&
         (callee == nullptr || !closed_functions.contains(DECL_UID(callee)));
}

/// The local arrays into which a function only gathers a cell's values, to compute with them.
class ScratchArrays {
 public:
  explicit ScratchArrays(const std::vector<gimple*>& statements) {
    const auto note = [](gimple*, tree base, tree, void* found) {
      static_cast<std::set<tree>*>(found)->insert(get_base_address(base));
      return false;
    };
    for (gimple* const statement : statements) {
      if (!is_real_call(statement) || may_send(statement))
        walk_stmt_load_store_addr_ops(statement, &lent_, nullptr, nullptr, note);
      const gimple* const load = !is_store(statement) ? nullptr
                                 : gimple_assign_load_p(statement)
                                     ? statement
                                     : load_of(gimple_assign_rhs1(statement));
      if (load != nullptr) lent_.insert(variable_of(gimple_assign_rhs1(load)));
      if (is_load(statement) && gimple_has_volatile_ops(statement))
        lent_.insert(variable_of(place_of(statement)));
    }
    if (std::ranges::none_of(statements, may_send)) closed_functions.insert(DECL_UID(cfun->decl));
  }

  [[nodiscard]] bool hold(tree place) const {
    constexpr std::size_t kMostBytes = 256;
    tree variable = variable_of(place);
    return variable != nullptr && VAR_P(variable) && !is_global_var(variable) &&
           TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE &&
           bytes_of(TREE_TYPE(variable)) <= kMostBytes && !lent_.contains(variable);
  }

 private:
  std::set<tree> lent_;  ///< or copied on, or added as parts of sums
};

std::optional<Access> access_of_store(gimple* store, const ScratchArrays& scratch) {
  tree place = place_of(store);
  tree value = gimple_assign_rhs1(store);
  if (!may_be_floats(place) || !may_hold_residuals(place)) return {};
  if (scratch.hold(place)) return Access{Kind::store, store, place};
  const gimple* const load = gimple_assign_load_p(store) ? store : assignment_of(value);
  if (load != nullptr && gimple_assign_load_p(load) && gimple_vuse(load) == gimple_vuse(store)) {
    tree source = gimple_assign_rhs1(load);
    const bool is_pinned =
        TREE_THIS_VOLATILE(source) && is_plain_memory(source) && !is_own_memory(source);
    if (may_hold_residuals(source) || is_pinned) return Access{Kind::copy, store, place, source};
  }
  // A loop that fills an array with one value starts no sums.
  const bool is_carried = is_float(TREE_TYPE(place)) && comes_from_loads(value) &&
                          (loop_of(store) == nullptr || loop_of(store)->inner != nullptr ||
                           is_inside(SSA_NAME_DEF_STMT(value), loop_of(store)));
  return Access{is_carried ? Kind::carried : Kind::store, store, place};
}

/// A private struct that is filled by copies and then copied on, as a message may be.
void note_private_buffers(const std::vector<gimple*>& statements) {
  std::set<tree> filled;
  for (gimple* const store : statements) {
    if (!is_store(store) || !is_plain_memory(place_of(store))) continue;
    tree value = gimple_assign_rhs1(store);
    const bool is_whole = gimple_assign_load_p(store) && is_plain_memory(value);
    if (is_whole && is_private(value) && filled.contains(variable_of(value)) &&
        !is_private(place_of(store))) {
      address_of(value);
    }
    if (is_private(place_of(store)) && may_be_floats(place_of(store)) &&
        (is_whole ? may_hold_residuals(value) : comes_from_loads(value)))
      filled.insert(variable_of(place_of(store)));
  }
}

}  // namespace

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
  const ScratchArrays scratch(statements);
  std::vector<Access> accesses;
  for (gimple* const statement : statements) {
    std::optional<Access> access;
    if (auto* const call = dyn_cast<gcall*>(statement)) {
      access = access_of_call(call);
    } else if (is_store(statement)) {
      access = access_of_store(statement, scratch);
    } else if (loop_of(statement) != nullptr && is_read(statement)) {
      access = Access{Kind::read, statement, place_of(statement)};
    }
    if (access) accesses.push_back(*access);
  }
  return accesses;
}

}  // namespace redscope::plugin
