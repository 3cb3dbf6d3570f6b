#include "src/compiler/plugin/sinks.hpp"

#include "src/compiler/plugin/accesses.hpp"
#include "src/compiler/plugin/additions.hpp"
#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/library_calls.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// The float or double that a store writes, perhaps as an integer of the same bits; else null.
tree float_stored_by(const gimple* statement) {
  if (!is_store(statement) || gimple_has_volatile_ops(statement) ||
      !is_plain_memory(place_of(statement)))
    return nullptr;
  tree value = gimple_assign_rhs1(statement);
  const gassign* const view = assignment_of(value);
  if (!is_float(TREE_TYPE(value)) && has_code(view, VIEW_CONVERT_EXPR))
    value = TREE_OPERAND(gimple_assign_rhs1(view), 0);
  return TREE_CODE(value) == SSA_NAME && is_float(TREE_TYPE(value)) ? value : nullptr;
}

/// The private variables that are returned, or copied from, as Fortran's temporaries are.
std::set<tree> copied_variables(const std::vector<gimple*>& statements) {
  std::set<tree> variables;
  for (gimple* const statement : statements) {
    const auto* const exit = dyn_cast<greturn*>(statement);
    tree whole = exit != nullptr       ? gimple_return_retval(exit)
                 : is_store(statement) ? gimple_assign_rhs1(statement)
                                       : nullptr;
    if (whole != nullptr && AGGREGATE_TYPE_P(TREE_TYPE(whole)))
      variables.insert(variable_of(whole));
    if (const gassign* const load = is_store(statement) ? load_of(whole) : nullptr)
      variables.insert(variable_of(place_of(load)));
  }
  return variables;
}

bool is_scaled_in_place(const gimple* store) {
  const gassign* const operation = assignment_of(gimple_assign_rhs1(store));
  if (loop_of(store) != nullptr ||
      (!has_code(operation, MULT_EXPR) && !has_code(operation, RDIV_EXPR)))
    return false;
  const auto is_old_value = [&](tree operand) {
    return load_of(operand) != nullptr && same_place(place_of(load_of(operand)), place_of(store));
  };
  return is_old_value(gimple_assign_rhs1(operation)) || is_old_value(gimple_assign_rhs2(operation));
}

/// Whether nothing between its load and its store can have the runtime clear the filter.
bool is_just_loaded(const Update& update) {
  const gassign* const load = load_of(update.steps[0].running());
  return load != nullptr && gimple_vuse(load) == gimple_vuse(update.store) &&
         loop_of(load) == loop_of(update.store);
}

/// Which residuals are worth keeping at a store. Mere copies are another pass's job.
Origins kept_at(gimple* store, tree value, const Facts& facts, const std::set<tree>& copied) {
  tree place = place_of(store);
  if (is_private(place) && !copied.contains(variable_of(place))) return {};
  const LoopSet moves = facts.motions.of(place).loops();
  const bool is_reduced = facts.destinations.reduced.contains(object_of(place));
  if (moves == 0)
    return {kOwn | kCall | kParameter,
            is_reduced || is_scaled_in_place(store) ? unsigned{kAnyScalar} : kOwn | kCall};
  if (loop_of(store) != nullptr && !is_inside(SSA_NAME_DEF_STMT(value), loop_of(store))) return {};
  return {std::popcount(moves) > 1 && !is_reduced ? unsigned{kOwn} : kOwn | kCall,
          is_reduced ? kOwn | kCall : unsigned{kOwn}};
}

}  // namespace

void find_values_to_round(const std::vector<gimple*>& statements, const Facts& facts, Sums& sums) {
  std::set<tree> known = sums.running_names;
  for (const auto& [value, gate] : sums.to_round) known.insert(value);
  for (const Addition& addition : sums.additions) known.insert(addition.step.result());
  for (const LoopSum& sum : sums.loop_sums)
    for (const Update& update : sum.updates) known.insert(update.steps.back().result());
  for (tree value : facts.destinations.skipped_values)
    if (!sums.running_names.contains(value) && known.insert(value).second)
      sums.to_round.emplace_back(value, Treatment::Gate::has_layouts);
  for (gimple* const store : statements) {
    tree value = float_stored_by(store);
    if (value == nullptr || !facts.destinations.must_round(object_of(place_of(store)))) continue;
    const bool is_element = facts.motions.of(place_of(store)).loops() != 0;
    if (is_element && !is_real_call(SSA_NAME_DEF_STMT(value))) continue;
    if (!known.contains(original_of(value)) && known.insert(value).second) {
      sums.to_round.emplace_back(value, Treatment::Gate::has_layouts);
      if (is_real_call(SSA_NAME_DEF_STMT(value)))
        add_to_list(store, "exact: a result that is reduced, if it is a sum");
    }
  }
}

void write_stores(const std::vector<gimple*>& statements, const Sums& sums, const Facts& facts,
                  Editor& editor, Carriers& carriers) {
  std::map<const gimple*, const std::pair<Update, Treatment>*> of_updates;
  for (const auto& update : sums.updates) of_updates[update.first.store] = &update;
  std::set<const gimple*> within_loop_sums;
  for (const LoopSum& sum : sums.loop_sums)
    for (const Update& update : sum.updates) within_loop_sums.insert(update.store);
  const std::set<tree> copied = copied_variables(statements);

  for (gimple* const store : statements) {
    tree value = float_stored_by(store);
    if (value == nullptr || within_loop_sums.contains(store) || editor.is_pinned(store)) continue;
    const auto update = of_updates.find(store);
    const Treatment* const treatment =
        update != of_updates.end() ? &update->second->second : nullptr;
    const Origins wanted = treatment != nullptr ? Origins{kAnyScalar | kElement, 0}
                                                : kept_at(store, value, facts, copied);
    if (!carriers.origins.has(value, wanted)) continue;
    tree residual = carriers.of(value, wanted);
    const bool is_rounded = carriers.origins.has(value, {kOrdered | kRow, 0}) ||
                            (treatment != nullptr && treatment->needs != Treatment::Needs::nothing);
    const compiled::Mark mark = mark_for(facts.motions.of(place_of(store)), is_rounded);
    Code code(editor, store);
    tree address = address_word(code, place_of(store));
    if (treatment != nullptr && is_always_inline(*treatment, sums)) {
      store_residual(code, address, value, residual, mark, is_just_loaded(update->second->first));
    } else if (sums.additions.size() <= kMostInline &&
               carriers.certain_rows.contains(before_exits(value))) {
      store_residual(code, address, value, residual, mark);
    } else if (sums.additions.size() <= kMostInline &&
               (treatment != nullptr || carriers.origins.has(value, {kRow, 0}))) {
      keep_usual_residual(code, address, value, residual, mark);
      const bool may_be_exact = treatment != nullptr
                                    ? treatment->words == Treatment::Words::exact
                                    : carriers.origins.has(value, {kSum | kCall, 0});
      if (may_be_exact) keep_if_wide(code, address, value, residual, mark);
    } else {
      keep_residual(code, address, value, residual, mark);
    }
    code.put_after(store);
    editor.pin(store);
  }
}

void write_calls(const std::vector<gimple*>& statements, Calls& calls, Carriers& carriers) {
  const std::set<tree> copied = copied_variables(statements);
  for (gimple* const statement : statements) {
    auto* const call = dyn_cast<gcall*>(statement);
    if (call == nullptr || !may_take_residuals(call)) continue;
    // `total[k] = global_sum(part[k])` is likely a reduction, and `add(&total, x[i])` a term.
    const bool takes_elements = loop_of(call) == nullptr || gimple_call_lhs(call) != nullptr;
    std::vector<tree> residuals;
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
      residuals.push_back(carriers.of(
          gimple_call_arg(call, i), {kAnyScalar | (takes_elements ? kElement : 0U), kOwn | kCall}));
    calls.pass_arguments(call, residuals);
  }
  for (gimple* const statement : statements) {
    auto* const exit = dyn_cast<greturn*>(statement);
    tree value = exit != nullptr ? gimple_return_retval(exit) : nullptr;
    if (value == nullptr) continue;
    constexpr Origins kReturned{kAnyScalar, kOwn | kCall};
    if (is_float(TREE_TYPE(value)) &&
        (carriers.origins.has(value, kReturned) || has_blas_name(cfun->decl)))
      calls.give(exit, carriers.of_result(value, kReturned));
  }
  for (gimple* const statement : statements) {
    auto* const call = dyn_cast<gcall*>(statement);
    tree result = call != nullptr ? gimple_call_lhs(call) : nullptr;
    if (result != nullptr && TREE_CODE(result) != SSA_NAME && may_give_residual(call) &&
        is_plain_memory(result) && (!is_private(result) || copied.contains(variable_of(result)))) {
      calls.take_struct(call);
    }
  }
  for (gimple* const statement : statements) {
    auto* const exit = dyn_cast<greturn*>(statement);
    tree value = exit != nullptr ? gimple_return_retval(exit) : nullptr;
    if (value != nullptr && AGGREGATE_TYPE_P(TREE_TYPE(value)) &&
        contains_float(TREE_TYPE(value)) && is_plain_memory(value) &&
        carriers.origins.may_have_sums(value) &&
        (TREE_CODE(value) != RESULT_DECL || !DECL_BY_REFERENCE(value))) {
      calls.give(exit, nullptr);
    }
  }
}

void finish_totals_that_are_read(const std::vector<gimple*>& statements, const Sums& sums,
                                 Editor& editor) {
  std::set<Object> scattered;
  std::set<tree> starts;
  for (const auto& [update, treatment] : sums.updates)
    if (treatment.is_ordered && update.sharing == Update::Sharing::none)
      scattered.insert(object_of(update.place));
  for (const LoopSum& sum : sums.loop_sums) {
    for (const Update& update : sum.updates) {
      if (sum.treatment.is_row) scattered.insert(object_of(update.place));
      starts.insert(original_of(update.steps[0].running()));
    }
  }
  for (gimple* const load : statements) {
    if (scattered.empty() || !is_read(load) || editor.is_pinned(load) || loop_of(load) == nullptr ||
        starts.contains(gimple_assign_lhs(load)) ||
        !scattered.contains(object_of(place_of(load)))) {
      continue;
    }
    Code code(editor, load);
    forget_residual(code, address_word(code, place_of(load)), TREE_TYPE(place_of(load)));
    code.put_before(load);
  }
}

}  // namespace redscope::plugin
