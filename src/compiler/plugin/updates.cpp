#include "src/compiler/plugin/updates.hpp"

#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit on the statements that a search looks at, which keeps compile time linear.
constexpr int kMostSeen = 48;

using IsStart = std::function<bool(tree)>;

/// Finds the additions that lead from a start to `value`, first to last. Returns that start.
tree trace_back(tree value, const IsStart& is_start, std::vector<Step>& steps, int& seen) {
  if (seen > 0 && is_start(value)) return value;
  gassign* const definition = assignment_of(value);
  if (tree copied = copied_by(definition)) return trace_back(copied, is_start, steps, seen);
  if (!is_addition(definition) || ++seen > kMostSeen) return nullptr;
  for (unsigned side = 1; side <= (has_code(definition, PLUS_EXPR) ? 2U : 1U); ++side) {
    if (tree start = trace_back(gimple_op(definition, side), is_start, steps, seen)) {
      steps.push_back({definition, side});
      return start;
    }
  }
  return nullptr;
}

tree trace_back(tree value, const IsStart& is_start, std::vector<Step>& steps) {
  int seen = 0;
  return trace_back(value, is_start, steps, seen);
}

/// Whether the program subtracts an operand of this addition from its result, to find the error.
bool is_compensated(gassign* addition) {
  std::vector<tree> values{gimple_assign_lhs(addition), gimple_assign_rhs1(addition),
                           gimple_assign_rhs2(addition)};
  std::vector<tree> places;
  for (tree& value : values) {
    value = original_of(value);
    if (is_load(assignment_of(value))) places.push_back(gimple_assign_rhs1(assignment_of(value)));
  }
  // Without optimisation, each mention of a variable in memory is a load of its own.
  const auto is_involved = [&](tree value) {
    value = original_of(value);
    gassign* const load = assignment_of(value);
    return std::ranges::count(values, value) > 0 ||
           (is_load(load) && std::ranges::any_of(places, [&](tree place) {
              return same_place(place, gimple_assign_rhs1(load));
            }));
  };
  const auto has_difference = [&](gimple_stmt_iterator at) {
    for (int seen = 0; !gsi_end_p(at) && seen < kMostSeen; gsi_next_nondebug(&at), ++seen) {
      gimple* const later = gsi_stmt(at);
      if (takes_back(addition, later)) return true;
      if (later == addition || !has_code(later, MINUS_EXPR)) continue;
      tree first = gimple_assign_rhs1(later);
      tree second = gimple_assign_rhs2(later);
      const auto is_result = [&](tree value) {
        gassign* const load = assignment_of(original_of(value));
        return original_of(value) == values[0] ||
               (is_load(load) && gimple_vuse(load) != gimple_vuse(addition) &&
                std::ranges::count(values, original_of(value)) == 0);
      };
      if (is_involved(first) && is_involved(second) && (is_result(first) || is_result(second)))
        return true;
    }
    return false;
  };
  if (has_difference(gsi_for_stmt(addition))) return true;
  for (basic_block block = first_dom_son(CDI_DOMINATORS, gimple_bb(addition)); block != nullptr;
       block = next_dom_son(CDI_DOMINATORS, block)) {
    if (has_difference(gsi_start_nondebug_bb(block))) return true;
  }
  return false;
}

tree viewed_by(tree value) {
  gassign* const definition = assignment_of(original_of(value));
  return has_code(definition, VIEW_CONVERT_EXPR) ? TREE_OPERAND(gimple_assign_rhs1(definition), 0)
                                                 : nullptr;
}

/// A PHI or a copy whose result goes nowhere.
bool is_dead(gimple* statement, int depth = 0) {
  constexpr int kMostCopies = 4;
  if (depth > kMostCopies ||
      (gimple_code(statement) != GIMPLE_PHI && copied_by(statement) == nullptr))
    return false;
  return std::ranges::all_of(users_of(gimple_get_lhs(statement)),
                             [&](gimple* user) { return is_dead(user, depth + 1); });
}

bool is_swap(const gimple* statement) {
  if (gimple_call_internal_p(statement, IFN_ATOMIC_COMPARE_EXCHANGE)) return true;
  if (!gimple_call_builtin_p(statement, BUILT_IN_NORMAL)) return false;
  const std::string name = callee_name(statement);
  return name.starts_with("__atomic_compare_exchange_") ||
         name.starts_with("__sync_val_compare_and_swap_") ||
         name.starts_with("__sync_bool_compare_and_swap_");
}

/// The variable that holds what the swap expects, if it is given that by its address.
tree expected_variable(const gimple* swap) {
  tree expected = gimple_call_arg(swap, 1);
  return TREE_CODE(expected) == ADDR_EXPR ? variable_of(TREE_OPERAND(expected, 0)) : nullptr;
}

bool is_load_of(const gimple* statement, tree variable) {
  return variable != nullptr && is_load(statement) && variable_of(place_of(statement)) == variable;
}

/// Whether the program gets any value that the total had, or does more than try the swap again.
bool is_captured(const Update& update, const std::vector<gimple*>& statements) {
  const Loop* const retry = loop_of(update.store);
  tree expected = expected_variable(update.store);
  const auto is_seen = [&](gimple* statement) {
    if (statement != update.store && gimple_vdef(statement) != nullptr) return true;
    tree name = gimple_get_lhs(statement);
    return name != nullptr && TREE_CODE(name) == SSA_NAME && !virtual_operand_p(name) &&
           std::ranges::any_of(users_of(name), [&](gimple* user) {
             return !is_inside(user, retry) && !is_dead(user);
           });
  };
  const auto reads_expected = [&](gimple* statement) {
    return is_load_of(statement, expected) && !is_inside(statement, retry) &&
           !has_zero_uses(gimple_assign_lhs(statement));
  };
  const auto may_follow_total = [&](const Step& step) {
    tree term = original_of(step.term());
    const gimple* const definition =
        TREE_CODE(term) == SSA_NAME ? SSA_NAME_DEF_STMT(term) : nullptr;
    return definition != nullptr && is_inside(definition, retry) &&
           (!is_load(definition) || is_load_of(definition, expected));
  };
  return single_exit(retry) == nullptr || std::ranges::any_of(statements_of(retry), is_seen) ||
         std::ranges::any_of(update.steps, may_follow_total) ||
         (expected != nullptr && std::ranges::any_of(statements, reads_expected));
}

/// `omp atomic` and std::atomic add in a loop, which swaps the bits of the sum for those that it
/// loaded.
std::optional<Update> atomic_update(gimple* swap, const std::vector<gimple*>& statements) {
  tree result = viewed_by(gimple_call_arg(swap, 2));
  Loop* const retry = loop_of(swap);
  if (result == nullptr || !FLOAT_TYPE_P(TREE_TYPE(result)) || retry == nullptr ||
      gimple_call_lhs(swap) == nullptr)
    return {};
  Update update{.store = swap, .sharing = Update::Sharing::atomic, .loop = loop_around(retry)};
  tree expected = expected_variable(swap);
  const auto is_start = [&](tree value) {
    if (TREE_CODE(value) != SSA_NAME || original_of(value) != value) return false;
    if (expected == nullptr)
      return viewed_by(value) != nullptr &&
             original_of(viewed_by(value)) == original_of(gimple_call_arg(swap, 1));
    return is_load_of(assignment_of(value), expected) ||
           std::ranges::any_of(users_of(value), [&](gimple* user) {
             return is_store(user) && variable_of(place_of(user)) == expected;
           });
  };
  // The first try may have an addition of its own.
  auto* const tries =
      TREE_CODE(result) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(result)) : nullptr;
  const bool has_two = tries != nullptr && gimple_bb(tries) == retry->header;
  if (trace_back(has_two ? PHI_ARG_DEF_FROM_EDGE(tries, loop_preheader_edge(retry)) : result,
                 is_start, update.steps) == nullptr)
    return {};
  if (has_two) {
    std::vector<Step> again;
    trace_back(PHI_ARG_DEF_FROM_EDGE(tries, loop_latch_edge(retry)), is_start, again);
    const auto are_alike = [](const Step& a, const Step& b) {
      return a.subtracts() == b.subtracts() && operand_equal_p(a.term(), b.term());
    };
    if (!std::ranges::equal(update.steps, again, are_alike)) return {};
  }
  update.place = build2(MEM_REF, TREE_TYPE(result), gimple_call_arg(swap, 0),
                        build_int_cst(build_pointer_type(TREE_TYPE(result)), 0));
  if (is_captured(update, statements)) update.objection = "the program takes its running sum";
  return update;
}

std::optional<Update> plain_update(gimple* store) {
  Update update{.store = store, .place = gimple_assign_lhs(store), .loop = loop_of(store)};
  if (!FLOAT_TYPE_P(TREE_TYPE(update.place)) || !is_plain_memory(update.place)) return {};
  // The optimiser may have replaced the load by the value that an earlier update stored.
  const auto is_start = [&](tree value) {
    if (TREE_CODE(value) != SSA_NAME) return false;
    if (is_load(assignment_of(value)))
      return same_place(gimple_assign_rhs1(assignment_of(value)), update.place);
    return std::ranges::any_of(users_of(before_exits(value)), [&](gimple* user) {
      return user != store && is_store(user) && same_place(gimple_assign_lhs(user), update.place);
    });
  };
  tree value = gimple_assign_rhs1(store);
  auto* const paths =
      TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(value)) : nullptr;
  update.branches = paths != nullptr && gimple_phi_num_args(paths) > 1 &&
                    gimple_bb(paths)->loop_father->header != gimple_bb(paths);
  for (unsigned i = 0; update.branches && i < gimple_phi_num_args(paths); ++i) {
    tree path = gimple_phi_arg_def(paths, i);
    if (!is_start(path) && trace_back(path, is_start, update.steps) == nullptr) return {};
  }
  if (update.branches ? update.steps.empty() : trace_back(value, is_start, update.steps) == nullptr)
    return {};
  // Paths may share their first steps.
  std::set<gassign*> seen;
  std::erase_if(update.steps,
                [&](const Step& step) { return !seen.insert(step.statement).second; });
  const auto is_narrowed = [&](tree name) {
    for (; name != nullptr; name = copied_by(assignment_of(name)))
      if (bytes_of(TREE_TYPE(name)) < bytes_of(TREE_TYPE(update.place))) return true;
    return false;
  };
  if (gimple_has_volatile_ops(store)) update.objection = "it is volatile";
  if (is_narrowed(value) || std::ranges::any_of(update.steps, is_narrowed, &Step::running))
    update.objection = "it rounds a double to float on purpose";
  return update;
}

}  // namespace

bool Locks::pass(const gimple* statement) {
  static const std::set<std::string_view> takers{"gomp_critical_start", "gomp_critical_name_start",
                                                 "gomp_atomic_start",   "omp_set_lock",
                                                 "omp_set_nest_lock",   "pthread_mutex_lock"};
  static const std::set<std::string_view> releasers{"gomp_critical_end",   "gomp_critical_name_end",
                                                    "gomp_atomic_end",     "omp_unset_lock",
                                                    "omp_unset_nest_lock", "pthread_mutex_unlock"};
  bool& is_held = held_in(gimple_bb(statement));
  if (!is_gimple_call(statement)) return is_held;
  const std::string name = callee_name(statement);
  return is_held = takers.contains(name) || (is_held && !releasers.contains(name));
}

bool& Locks::held_in(basic_block block) {
  const auto [found, is_new] = held_.try_emplace(block, false);
  if (is_new && block != ENTRY_BLOCK_PTR_FOR_FN(cfun))
    found->second = held_in(get_immediate_dominator(CDI_DOMINATORS, block));
  return found->second;
}

std::vector<Update> find_updates(const std::vector<gimple*>& statements) {
  std::vector<Update> updates;
  std::set<gassign*> taken;
  Locks locks;
  for (gimple* const statement : statements) {
    const bool is_locked = locks.pass(statement);
    std::optional<Update> update;
    if (is_swap(statement)) update = atomic_update(statement, statements);
    if (is_store(statement)) update = plain_update(statement);
    const auto is_taken = [&](const Step& step) { return taken.contains(step.statement); };
    if (!update || std::ranges::any_of(update->steps, is_taken)) continue;
    for (const Step& step : update->steps) taken.insert(step.statement);
    if (is_locked && is_store(statement)) update->sharing = Update::Sharing::under_lock;
    if (std::ranges::any_of(update->steps, is_compensated, &Step::statement))
      update->objection = "the program computes its rounding error";
    updates.push_back(std::move(*update));
  }
  return updates;
}

}  // namespace redscope::plugin
