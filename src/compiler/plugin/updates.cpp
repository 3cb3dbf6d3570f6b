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

/// The calls that take and release locks, as the blocks come in an order of dominators.
class Locks {
 public:
  /// Returns whether the statement runs under a lock.
  bool pass(const gimple* statement) {
    static const std::set<std::string_view> takers{
        "gomp_critical_start", "gomp_critical_name_start", "gomp_atomic_start",
        "omp_set_lock",        "omp_set_nest_lock",        "pthread_mutex_lock"};
    static const std::set<std::string_view> releasers{
        "gomp_critical_end", "gomp_critical_name_end", "gomp_atomic_end",
        "omp_unset_lock",    "omp_unset_nest_lock",    "pthread_mutex_unlock"};
    bool& is_held = held_in(gimple_bb(statement));
    if (!is_gimple_call(statement)) return is_held;
    const std::string name = callee_name(statement);
    return is_held = takers.contains(name) || (is_held && !releasers.contains(name));
  }

 private:
  bool& held_in(basic_block block) {
    const auto [found, is_new] = held_.try_emplace(block, false);
    if (is_new && block != ENTRY_BLOCK_PTR_FOR_FN(cfun))
      found->second = held_in(get_immediate_dominator(CDI_DOMINATORS, block));
    return found->second;
  }

  std::map<basic_block, bool> held_;  ///< so far in the block
};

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

/// Whether the program gets any value that the total had, or just one try at the swap.
bool is_captured(const Update& update) {
  const Loop* const retry = loop_of(update.store);
  return std::ranges::any_of(statements_of(retry),
                             [&](gimple* statement) {
                               if (statement != update.store && gimple_vdef(statement) != nullptr)
                                 return true;
                               tree name = gimple_get_lhs(statement);
                               return name != nullptr && TREE_CODE(name) == SSA_NAME &&
                                      !virtual_operand_p(name) &&
                                      std::ranges::any_of(users_of(name), [&](gimple* user) {
                                        return !is_inside(user, retry);
                                      });
                             }) ||
         single_exit(retry) == nullptr;
}

/// GCC turns `omp atomic` into a loop that swaps the bits of the sum for those that it loaded.
std::optional<Update> atomic_update(gimple* swap) {
  tree result = viewed_by(gimple_call_arg(swap, 2));
  if (result == nullptr || !FLOAT_TYPE_P(TREE_TYPE(result)) || loop_of(swap) == nullptr) return {};
  Update update{
      .store = swap, .sharing = Update::Sharing::atomic, .loop = loop_around(loop_of(swap))};
  const auto is_start = [&](tree value) {
    return viewed_by(value) != nullptr && original_of(value) == value &&
           original_of(viewed_by(value)) == original_of(gimple_call_arg(swap, 1));
  };
  if (trace_back(result, is_start, update.steps) == nullptr) return {};
  update.place = build2(MEM_REF, TREE_TYPE(result), gimple_call_arg(swap, 0),
                        build_int_cst(build_pointer_type(TREE_TYPE(result)), 0));
  if (is_captured(update)) update.objection = "the program takes its running sum";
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
    return std::ranges::any_of(users_of(value), [&](gimple* user) {
      return user != store && is_store(user) && same_place(gimple_assign_lhs(user), update.place);
    });
  };
  tree value = gimple_assign_rhs1(store);
  if (trace_back(value, is_start, update.steps) == nullptr) return {};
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

std::vector<Update> find_updates(const std::vector<gimple*>& statements) {
  std::vector<Update> updates;
  std::set<gassign*> taken;
  Locks locks;
  for (gimple* const statement : statements) {
    const bool is_locked = locks.pass(statement);
    std::optional<Update> update;
    if (gimple_call_internal_p(statement, IFN_ATOMIC_COMPARE_EXCHANGE))
      update = atomic_update(statement);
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
