#include "src/compiler/plugin/updates.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit on the terms of one statement.
constexpr int kMostSteps = 16;

using IsStart = std::function<bool(tree)>;

/// Finds the additions that lead from a start to `value`, first to last. Returns that start.
tree trace_back(tree value, const IsStart& is_start, std::vector<Step>& steps, int depth = 0) {
  if (depth > 0 && is_start(value)) return value;
  gassign* const definition = assignment_of(value);
  if (tree copied = copied_by(definition)) return trace_back(copied, is_start, steps, depth);
  if (!is_addition(definition) || depth == kMostSteps) return nullptr;
  for (unsigned side = 1; side <= (has_code(definition, PLUS_EXPR) ? 2U : 1U); ++side) {
    if (tree start = trace_back(gimple_op(definition, side), is_start, steps, depth + 1)) {
      steps.push_back(Step::of(definition, gimple_op(definition, side)));
      return start;
    }
  }
  return nullptr;
}

bool is_used_only_for(tree value, tree start, const std::vector<Step>& steps) {
  for (auto step = steps.rbegin(); has_single_use(value);) {
    if (value == start) return true;
    tree copied = copied_by(assignment_of(value));
    value = copied != nullptr ? copied : (step++)->running;
  }
  return false;
}

/// The call that took the lock under which the statement runs, if there is one.
gimple* lock_around(gimple* statement) {
  static const std::set<std::string_view> takers{"gomp_critical_start", "gomp_critical_name_start",
                                                 "gomp_atomic_start",   "omp_set_lock",
                                                 "omp_set_nest_lock",   "pthread_mutex_lock"};
  static const std::set<std::string_view> releasers{"gomp_critical_end",   "gomp_critical_name_end",
                                                    "gomp_atomic_end",     "omp_unset_lock",
                                                    "omp_unset_nest_lock", "pthread_mutex_unlock"};
  constexpr std::string_view kBuiltin = "__builtin_";
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  for (basic_block block = gimple_bb(statement); block != ENTRY_BLOCK_PTR_FOR_FN(cfun);
       block = get_immediate_dominator(CDI_DOMINATORS, block), at = gsi_last_bb(block)) {
    for (; !gsi_end_p(at); gsi_prev(&at)) {
      if (!is_gimple_call(gsi_stmt(at))) continue;
      std::string name = callee_name(gsi_stmt(at));
      if (name.starts_with(kBuiltin)) name.erase(0, kBuiltin.size());
      if (takers.contains(name)) return gsi_stmt(at);
      if (releasers.contains(name)) return nullptr;
    }
  }
  return nullptr;
}

tree viewed_by(tree value) {
  gassign* const definition = assignment_of(original_of(value));
  return has_code(definition, VIEW_CONVERT_EXPR) ? TREE_OPERAND(gimple_assign_rhs1(definition), 0)
                                                 : nullptr;
}

/// GCC turns `omp atomic` into a loop that swaps the bits of the sum for those that it loaded.
std::optional<Update> atomic_update(gimple* swap) {
  tree result = viewed_by(gimple_call_arg(swap, 2));
  if (result == nullptr || !FLOAT_TYPE_P(TREE_TYPE(result))) return {};
  Update update{.kind = Update::Kind::atomic, .store = swap};
  const auto is_start = [&](tree value) {
    return viewed_by(value) != nullptr && original_of(value) == value &&
           original_of(viewed_by(value)) == original_of(gimple_call_arg(swap, 1));
  };
  tree start = trace_back(result, is_start, update.steps);
  if (start == nullptr) return {};
  update.place = build2(MEM_REF, TREE_TYPE(result), gimple_call_arg(swap, 0),
                        build_int_cst(build_pointer_type(TREE_TYPE(result)), 0));
  update.is_compact = is_used_only_for(result, start, update.steps);
  return update;
}

std::optional<Update> plain_update(gimple* store) {
  Update update{.store = store, .place = gimple_assign_lhs(store)};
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
  tree start = trace_back(gimple_assign_rhs1(store), is_start, update.steps);
  if (start == nullptr) return {};
  update.is_compact = is_load(assignment_of(start)) &&
                      gimple_vuse(assignment_of(start)) == gimple_vuse(store) &&
                      is_used_only_for(gimple_assign_rhs1(store), start, update.steps);
  return update;
}

struct Found {
  Update update;
  const Loop* loop;  ///< the one that would make it a scatter-add
};

std::optional<Found> update_at(gimple* statement) {
  if (gimple_call_internal_p(statement, IFN_ATOMIC_COMPARE_EXCHANGE)) {
    const std::optional<Update> update = atomic_update(statement);
    if (!update || loop_of(statement) == nullptr) return {};
    return {{*update, loop_around(loop_of(statement))}};
  }
  std::optional<Update> update = is_store(statement) ? plain_update(statement) : std::nullopt;
  if (!update) return {};
  gimple* const lock = lock_around(statement);
  if (lock != nullptr) update->kind = Update::Kind::under_lock;
  return {{*update, loop_of(lock != nullptr ? lock : statement)}};
}

const char* objection_to(const Update& update) {
  gassign* const first = update.steps[0].statement;
  if (const char* const reason = why_forbidden(first, TREE_TYPE(update.place))) return reason;
  if (is_store(update.store) && gimple_has_volatile_ops(update.store)) return "it is volatile";
  if (std::ranges::any_of(update.steps, is_compensated, &Step::statement))
    return "the program computes its rounding error";
  if (update.kind == Update::Kind::atomic && !update.is_compact)
    return "it captures its running sum";
  return nullptr;
}

/// Returns false for the elements of a field, which nothing shows to be totals.
bool choose_kind(Found& found, const Destinations& destinations) {
  Update& update = found.update;
  const Object object = object_of(update.place);
  const Motion motion = motion_of(update.place, found.loop);
  if (destinations.is_reduced(object) || is_included(update.steps[0].statement)) return true;
  if (found.update.is_shared()) return !motion.is_indexed;
  if (!motion.moves() && (found.loop != nullptr || variable_of(update.place) != nullptr))
    return true;
  update.kind = Update::Kind::from_zero;
  return !motion.is_indexed || motion.is_from_call || destinations.is_packed(object) ||
         (destinations.is_summed(object) && !destinations.is_streaming(found.loop));
}

/// `x[i] += dx[i]` is no sum, unless an element can be hit again in the same sweep.
bool is_scatter_add(const Found& found) {
  const Motion motion = motion_of(found.update.place, found.loop);
  if (motion.is_gathered || found.update.is_shared()) return true;
  std::vector<tree> pending{found.update.place};
  for (int steps = 0; !pending.empty() && steps < 200; ++steps) {
    tree part = pending.back();
    pending.pop_back();
    gassign* const definition = assignment_of(part);
    if (has_code(definition, FIX_TRUNC_EXPR) || has_code(definition, TRUNC_MOD_EXPR) ||
        has_code(definition, TRUNC_DIV_EXPR) || has_code(definition, BIT_AND_EXPR)) {
      if (motion_of(part, found.loop).is_indexed) return true;
    }
    for (unsigned i = 1; definition != nullptr && i < gimple_num_ops(definition); ++i)
      pending.push_back(gimple_op(definition, i));
    for (int i = 0; EXPR_P(part) && i < TREE_OPERAND_LENGTH(part); ++i)
      if (TREE_OPERAND(part, i) != nullptr) pending.push_back(TREE_OPERAND(part, i));
  }
  return false;
}

}  // namespace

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
    for (; !gsi_end_p(at); gsi_next(&at)) {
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
    if (has_difference(gsi_start_bb(block))) return true;
  }
  return false;
}

void find_updates(const std::vector<gimple*>& statements, Destinations& destinations, Sums& sums) {
  std::set<tree> covered = sums.plain_names;
  for (const LoopSum& sum : sums.loop_sums) covered.insert(sum.names.begin(), sum.names.end());
  std::vector<Found> all;
  for (gimple* const statement : statements) {
    const std::optional<Found> found = update_at(statement);
    const auto is_covered = [&](const Step& step) {
      return covered.contains(gimple_assign_lhs(step.statement));
    };
    if (!found || std::ranges::any_of(found->update.steps, is_covered)) continue;
    for (const Step& step : found->update.steps) covered.insert(gimple_assign_lhs(step.statement));
    all.push_back(*found);
    if (found->update.is_shared() && !motion_of(found->update.place, found->loop).is_indexed)
      for (const Step& step : found->update.steps) destinations.note_term(step.term, true);
  }
  for (Found& found : all) {
    const Update& update = found.update;
    gassign* const first = update.steps[0].statement;
    if (!choose_kind(found, destinations)) {
      if (is_scatter_add(found)) list_left_alone(first, "it is a scatter-add");
    } else if (const char* const reason = objection_to(update)) {
      list_left_alone(first, reason);
      for (const Step& step : update.steps)
        sums.plain_names.insert(gimple_assign_lhs(step.statement));
    } else {
      sums.updates.push_back(update);
    }
  }
}

}  // namespace redscope::plugin
