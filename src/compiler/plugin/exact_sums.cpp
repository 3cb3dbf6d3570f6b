#include "src/compiler/plugin/exact_sums.hpp"

#include "src/compiler/plugin/additions.hpp"
#include "src/compiler/plugin/choices.hpp"
#include "src/compiler/plugin/library_calls.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/loop_sums.hpp"
#include "src/compiler/plugin/sinks.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/versions.hpp"

namespace redscope::plugin {
namespace {

using compiled::Flags;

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

/// The flags are raised as the function starts, so that its callees see them too.
void raise_flags(const Sums& sums, const Destinations& destinations, basic_block entry,
                 Editor& editor) {
  bool is_shared = destinations.runs_in_threads || !sums.atomics.empty();
  std::set<Treatment::Gate> scatters;
  const auto note = [&](const Treatment& treatment) {
    if (treatment.rounds && treatment.words == Treatment::Words::two)
      scatters.insert(treatment.gate);
  };
  for (const auto& [update, treatment] : sums.updates)
    is_shared |= update.sharing != Update::Sharing::none;
  for (const auto& [update, treatment] : sums.atomics) note(treatment);
  for (const Addition& addition : sums.additions)
    if (addition.treatment.is_ordered) note(addition.treatment);
  for (const LoopSum& sum : sums.loop_sums) note(sum.treatment);

  Code code(editor, nullptr);
  const auto raise = [&](compiled::Address Flags::*flag, tree value) {
    code.rarely_if(differ(flag_word(flag), value), [&] {
      code.assign(flag_word(flag), word_operation(BIT_IOR_EXPR, flag_word(flag), value));
    });
  };
  if (is_shared) raise(&Flags::is_parallel, size_constant(SIZE_MAX));
  if (!scatters.empty()) {
    raise(&Flags::has_scattered, scatters.contains(Treatment::Gate::open)
                                     ? size_constant(SIZE_MAX)
                                     : code.value(as_integer(flag_word(&Flags::is_parallel))));
  }
  code.put_last_in(entry);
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
  const std::vector<Loop*> loops = loops_of(cfun);
  for (const Loop* const loop : std::views::reverse(loops))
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

  Code code(editor, nullptr);
  for (const auto& [pointer, count] : facts.destinations.parameters_to_round)
    code.call(routines::kRound, {pointer, count});
  code.put_last_in(entry);
}

}  // namespace

unsigned make_sums_exact(function* body) {
  if (optimize == 0 || flag_no_inline) fold_moves(body);
  load_floats_directly(statements_of(body));
  basic_block entry = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)));
  split_edge(single_succ_edge(entry));  // so that it is no loop's preheader
  prepare_loops(body);
  const std::vector<gimple*> statements = statements_of(body);
  calculate_dominance_info(CDI_DOMINATORS);
  calculate_dominance_info(CDI_POST_DOMINATORS);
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
