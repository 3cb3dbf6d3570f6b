#include "src/compiler/plugin/exact_sums.hpp"

#include "src/compiler/plugin/additions.hpp"
#include "src/compiler/plugin/choices.hpp"
#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/flags.hpp"
#include "src/compiler/plugin/library_calls.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/loop_sums.hpp"
#include "src/compiler/plugin/sinks.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/versions.hpp"

namespace redscope::plugin {
namespace {

bool adds_floats(const gimple* statement) {
  return is_addition(statement) && FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)));
}

void prepare_loops(function* body) {
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  const std::vector<gimple*> statements = statements_of(body);
  if (number_of_loops(body) <= 1 || std::ranges::none_of(statements, adds_floats)) return;
  if (why_function_is_left_alone() == nullptr && promote_local_sums(statements)) {
    loop_optimizer_finalize();
    update_ssa(TODO_update_ssa);
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  }
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
}

void write_roundings(const Destinations& destinations, basic_block entry, Editor& editor) {
  Code code(editor, nullptr);
  for (const auto& [pointer, count] : destinations.parameters_to_round)
    code.call(routines::kRound, {pointer, count, size_constant(0)});
  code.put_last_in(entry);
  for (const Destinations::Skipped& skipped : destinations.skipped) {
    tree pointer = code.value(skipped.pointer);
    code.rarely_if(both(skipped.condition, may_have_residual(as_integer(pointer))), [&] {
      code.call(routines::kRound, {pointer, skipped.count, size_constant(1)});
    });
    code.put_before(skipped.test);
  }
}

void write_doubts(const Sums& sums, Editor& editor) {
  for (const auto& [statement, reason] : sums.doubts) {
    Code code(editor, statement);
    code.call(routines::kDoubt,
              {string_constant(source_of(statement)), string_constant(reason), size_constant(0)});
    Loop* loop = loop_of(statement);
    while (loop != nullptr && loop_around(loop) != nullptr) loop = loop_around(loop);
    loop != nullptr ? code.put_on(loop_preheader_edge(loop)) : code.put_before(statement);
  }
}

std::vector<LoopSumWriter> loop_writers(const Sums& sums, const Facts& facts, Editor& editor,
                                        Carriers& carriers) {
  std::map<const Loop*, std::vector<const LoopSum*>> by_loop;
  for (const LoopSum& sum : sums.loop_sums) by_loop[sum.loop].push_back(&sum);
  std::vector<LoopSumWriter> writers;
  std::vector<Loop*> loops = loops_of(cfun);
  std::ranges::reverse(loops);
  for (const Loop* const loop : loops)
    if (by_loop.contains(loop))
      writers.emplace_back(by_loop[loop], facts.motions, editor, carriers);
  return writers;
}

void rewrite(function* body, Sums& sums, const Facts& facts, basic_block entry, Editor& editor) {
  Calls calls(editor, entry);
  const Sums before_copying = sums;
  const std::set<basic_block> copies = copy_gated_loops(sums, facts.call_free, editor, calls);
  for (const auto& [update, treatment] : sums.updates)
    address_of(update.place);  // so it is not private
  for (const LoopSum& sum : sums.loop_sums)
    for (const Update& update : sum.updates) address_of(update.place);

  Carriers carriers(facts.motions, editor, calls);
  AdditionWriter additions(sums, facts.motions, entry, editor, calls, carriers);
  std::vector<gimple*> statements = statements_of(body);
  std::erase_if(statements,
                [&](const gimple* statement) { return copies.contains(gimple_bb(statement)); });
  for (unsigned i = 0; i < statements.size(); ++i) gimple_set_uid(statements[i], i);
  calculate_dominance_info(CDI_DOMINATORS);
  calculate_dominance_info(CDI_POST_DOMINATORS);
  std::vector<LoopSumWriter> loops = loop_writers(sums, facts, editor, carriers);
  carriers.origins.find(statements, sums);

  for (const auto& [update, treatment] : sums.atomics) std::erase(statements, update.store);
  additions.write();
  write_stores(statements, sums, facts, editor, carriers);
  for (LoopSumWriter& loop : loops) loop.write_terms(facts);
  write_calls(statements, calls, carriers);
  finish_totals_that_are_read(statements, sums, editor);
  calls.finish([&](tree parameter) { return facts.destinations.must_round(object_of(parameter)); });
  raise_flags(before_copying, facts.destinations, entry, editor);

  write_roundings(facts.destinations, entry, editor);
}

}  // namespace

unsigned make_sums_exact(function* body) {
  if (optimize == 0 || flag_no_inline) fold_moves(body);
  load_floats_directly(statements_of(body));
  if (why_function_is_left_alone() == nullptr) narrow_on_each_path(body);
  basic_block entry = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)));
  split_edge(single_succ_edge(entry));  // so that it is no loop's preheader
  prepare_loops(body);
  const std::vector<gimple*> statements = statements_of(body);
  calculate_dominance_info(CDI_DOMINATORS);
  calculate_dominance_info(CDI_POST_DOMINATORS);
  renumber_gimple_stmt_uids(body);
  scev_initialize();
  Facts facts(statements);
  Sums sums = choose_sums(statements, facts);
  find_values_to_round(statements, facts, sums);
  scev_finalize();
  free_dominance_info(CDI_POST_DOMINATORS);

  Editor editor;
  if (why_function_is_left_alone() == nullptr) rewrite(body, sums, facts, entry, editor);
  write_doubts(sums, editor);
  free_dominance_info(CDI_POST_DOMINATORS);
  loop_optimizer_finalize();
  editor.finish();
  return TODO_update_ssa | TODO_cleanup_cfg;
}

}  // namespace redscope::plugin
