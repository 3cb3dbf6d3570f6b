#include "src/compiler/plugin/exact_sums.hpp"

#include "src/compiler/plugin/calls.hpp"
#include "src/compiler/plugin/exact_loop.hpp"
#include "src/compiler/plugin/exact_update.hpp"
#include "src/compiler/plugin/library_calls.hpp"
#include "src/compiler/plugin/loop_sums.hpp"
#include "src/compiler/plugin/rows.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/updates.hpp"

namespace redscope::plugin {
namespace {

bool adds_floats(const gimple* statement) {
  return is_addition(statement) && FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)));
}

/// Statements that are our own have no part in the program's data flow.
std::vector<gimple*> program_statements(function* body) {
  std::vector<gimple*> statements = statements_of(body);
  std::erase_if(statements, [](const gimple* statement) {
    return calls(statement, routines::kBlas) || calls(statement, routines::kRounded);
  });
  return statements;
}

void follow_copy(gimple* statement, const BlockCopy& copy, const Carriers& carriers,
                 Editor& editor) {
  if (!carriers.is_worth_following(statement, copy.target())) return;
  const bool is_call = copy.bytes != nullptr;
  if (!is_call && (!carriers.may_hold(copy.from) || !carriers.may_hold(copy.to))) return;
  Code code(editor, statement);
  tree from = code.value(is_call ? copy.from : address_of(copy.from));
  tree bytes = is_call ? copy.bytes : size_constant(bytes_of(TREE_TYPE(copy.to)));
  tree may_have = tree_fits_uhwi_p(bytes) ? may_have_shadow(from, tree_to_uhwi(bytes), false)
                                          : boolean_true_node;
  code.rarely_if(may_have, [&] {
    code.call(routines::kCopy, {is_call ? copy.to : address_of(copy.to), from, bytes});
  });
  code.put_after(statement);
}

void follow_store(gimple* store, const Carriers& carriers, Editor& editor, Shadows& shadows) {
  tree place = gimple_assign_lhs(store);
  tree value = gimple_assign_rhs1(store);
  if (!carriers.may_carry(value) || !carriers.may_hold(place) || gimple_has_volatile_ops(store) ||
      !carriers.is_worth_following(store, object_of(place))) {
    return;
  }
  Code code(editor, store);
  Shadows::keep(code, shadows.of(value), place);
  code.put_after(store);
}

Sums find_sums(function* body, const std::vector<gimple*>& statements, Destinations& destinations) {
  Sums sums;
  find_loop_sums(body, sums);
  for (const LoopSum& sum : sums.loop_sums)
    for (const Step& step : sum.steps) destinations.note_term(step.term, false);
  find_updates(statements, destinations, sums);
  leave_rows_alone(destinations, sums);
  for (const LoopSum& sum : sums.loop_sums)
    sums.plain_names.insert(sum.names.begin(), sum.names.end());
  return sums;
}

void rewrite(function* body, Editor& editor, Shadows& shadows) {
  const std::vector<gimple*> statements = program_statements(body);
  Destinations destinations(statements);
  scev_initialize();
  const Sums sums = find_sums(body, statements, destinations);
  Strips strips(sums);
  scev_finalize();

  std::set<const gimple*> own_stores;
  std::vector<ExactLoop> loops;
  std::vector<ExactUpdate> updates;
  for (const LoopSum& sum : sums.loop_sums) {
    loops.emplace_back(sum, editor, shadows);
    own_stores.insert(sum.stores.begin(), sum.stores.end());
  }
  for (const Update& update : sums.updates) {
    updates.emplace_back(update, editor, shadows);
    own_stores.insert(update.store);
  }
  const Carriers carriers(statements, destinations, sums, shadows.values_set());
  shadows.follow(carriers);
  strips.check(carriers);

  std::vector<gimple*> others = statements;
  std::erase_if(others, [&](const gimple* statement) { return own_stores.contains(statement); });
  for (gimple* const statement : others) {
    if (const std::optional<BlockCopy> copy = BlockCopy::of(statement)) {
      follow_copy(statement, *copy, carriers, editor);
    } else if (is_store(statement)) {
      follow_store(statement, carriers, editor, shadows);
    }
  }
  for (ExactLoop& loop : loops) loop.write_terms(strips);
  for (ExactUpdate& update : updates) update.write();
  write_calls(others, carriers, editor, shadows);
  for (ExactLoop& loop : loops) loop.drop_plain_stores();
  strips.write(editor);
}

}  // namespace

unsigned make_sums_exact(function* body) {
  Editor editor;
  Shadows shadows(editor);
  if (optimize == 0 || flag_no_inline) fold_moves(body);
  replace_blas(body, editor, shadows);
  if (!shadows.values_set().empty()) {
    delete_unreachable_blocks();
    free_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(body);
    update_ssa(TODO_update_ssa);
  }
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  if (number_of_loops(body) > 1 && std::ranges::any_of(statements_of(body), adds_floats)) {
    rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
    // A loop's length may be a member, which has to be loaded before the loop to be known.
    if (optimize > 1 && flag_tree_loop_im) loop_invariant_motion_in_fun(body, false);
  }
  rewrite(body, editor, shadows);
  loop_optimizer_finalize();
  editor.finish();
  return TODO_update_ssa | TODO_cleanup_cfg;
}

}  // namespace redscope::plugin
