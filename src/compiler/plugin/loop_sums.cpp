#include "src/compiler/plugin/loop_sums.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/lanes.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using compiled::kGoesOn;
using compiled::kIsExact;
using compiled::kRounds;

// Chosen sizes. A loop's buffers should share the first cache with its data.
constexpr std::size_t kAllBuffers = 32768;
constexpr std::size_t kLongestBuffer = 16384;
constexpr std::size_t kShortestBuffer = 512;

void collect_addends(tree value, const Loop* loop, std::vector<tree>& addends) {
  gassign* const definition = assignment_of(original_of(value));
  if (has_code(definition, PLUS_EXPR) && loop_of(definition) == loop && addends.size() < 64) {
    collect_addends(gimple_assign_rhs1(definition), loop, addends);
    collect_addends(gimple_assign_rhs2(definition), loop, addends);
  } else {
    addends.push_back(value);
  }
}

/// A loop that was unrolled by hand adds `x[i] + x[i + 1]` and steps by two. Which elements meet
/// depends on where the rank's share starts, so each is then a term of its own.
std::vector<tree> terms_of(const Step& step) {
  Loop* const loop = loop_of(step.statement);
  std::vector<tree> addends;
  collect_addends(step.term(), loop, addends);
  if (addends.size() == 1) return {step.term()};
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    gassign* const next = assignment_of(PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(loop)));
    const bool is_pointer = has_code(next, POINTER_PLUS_EXPR);
    if (!is_pointer && !has_code(next, PLUS_EXPR)) continue;
    tree stride = gimple_assign_rhs2(next);
    const std::size_t unit = is_pointer ? bytes_of(TREE_TYPE(original_of(addends[0]))) : 1;
    if (tree_fits_uhwi_p(stride) && tree_to_uhwi(stride) == addends.size() * unit) return addends;
  }
  return {step.term()};
}

/// Directly, or as it has left an inner loop.
bool is_stored_by(const LoopSum& sum, tree value) {
  if (TREE_CODE(value) != SSA_NAME || virtual_operand_p(value)) return false;
  return std::ranges::any_of(sum.updates, [&](const Update& update) {
    return gimple_assign_rhs1(update.store) == before_exits(value);
  });
}

Total empty_sum() { return {no_term().value, no_term().value}; }

}  // namespace

LoopSumWriter::LoopSumWriter(const std::vector<const LoopSum*>& sums, const Motions& motions,
                             Editor& editor, Carriers& carriers)
    : loop_(sums[0]->loop),
      motions_(motions),
      editor_(editor),
      carriers_(carriers),
      buffer_bytes_(
          std::clamp(kAllBuffers / std::bit_ceil(sums.size()), kShortestBuffer, kLongestBuffer)),
      buffers_(new_variable(ptr_type_node)),
      stack_(new_variable(ptr_type_node)) {
  const auto total = [] {
    return Total{new_variable(double_type_node), new_variable(double_type_node)};
  };
  for (const LoopSum* const sum : sums) {
    if (sum->treatment.words == Treatment::Words::exact) all_bytes_ += buffer_bytes_;
    states_.push_back({sum, total(), total(), new_variable(boolean_type_node), all_bytes_,
                       new_variable(size_type_node), new_variable(size_type_node),
                       new_variable(double_type_node)});
  }
  for (edge exit : get_loop_exit_edges(loop_)) {
    Code code(editor_, nullptr);
    for (const State& state : states_)
      state.sum->updates.empty() ? write_exit(state, exit, code)
                                 : write_memory_exit(state, exit, code);
    if (all_bytes_ > 0) code.call(builtin_decl_explicit(BUILT_IN_STACK_RESTORE), {stack_});
    code.put_on(exit);
  }
}

void LoopSumWriter::begin(const State& state, Total start, Code& code) const {
  assign_total(code, state.start, start);
  assign_total(code, state.so_far, state.is_exact() ? empty_sum() : state.start);
  code.assign(state.has_merged, boolean_false_node);
  code.assign(state.index, size_constant(-buffer_bytes_));
}

std::vector<tree> LoopSumWriter::terms_so_far(const State& state) const {
  tree first = fold_build_pointer_plus(buffers_, size_constant(state.buffer_end - buffer_bytes_));
  tree count = word_operation(EXACT_DIV_EXPR, word_operation(PLUS_EXPR, state.index, buffer_bytes_),
                              sizeof(double));
  return {state.so_far.value, state.so_far.residual, first, count};
}

Total LoopSumWriter::close(const State& state, tree plain, tree type, Code& code) const {
  const std::size_t how = how_for(type);
  // A sum that is rounded has no use for the plain one, which the optimiser then drops.
  if (state.sum->treatment.rounds) plain = build_zero_cst(type);
  if (!state.is_exact()) return round_two_words(code, state.so_far, how);
  tree rounds = state.sum->treatment.rounds ? size_constant(kRounds)
                                            : word_operation(MULT_EXPR, state.has_merged, kRounds);
  std::vector<tree> arguments = terms_so_far(state);
  arguments.insert(arguments.end(), {state.start.value, state.start.residual, plain,
                                     word_operation(BIT_IOR_EXPR, rounds, how)});
  return call_for_total(code, routines::kEndSum, arguments);
}

void LoopSumWriter::write_exit(const State& state, edge exit, Code& code) {
  const Chain& chain = state.sum->chain;
  std::optional<Total> total;
  for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
    use_operand_p use = PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), exit);
    tree plain = USE_FROM_PTR(use);
    if (!chain.names.contains(plain)) continue;
    if (!total) total = close(state, plain, TREE_TYPE(chain.first), code);
    define_result(use, *total, state, code);
    if (state.sum->treatment.is_row && !state.is_exact())
      carriers_.certain_rows.insert(USE_FROM_PTR(use));
  }
}

void LoopSumWriter::write_memory_exit(const State& state, edge exit, Code& code) {
  // The optimiser may have replaced a later load by the value that the loop stored last.
  std::vector<std::pair<use_operand_p, Total>> results;
  for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
    use_operand_p use = PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), exit);
    if (is_stored_by(*state.sum, USE_FROM_PTR(use)))
      results.emplace_back(use, new_total(code, {USE_FROM_PTR(use), no_residual()}));
  }
  tree sample = state.sum->updates[0].place;
  tree type =
      build_aligned_type(TYPE_MAIN_VARIANT(TREE_TYPE(sample)), get_object_alignment(sample));
  tree pointer = reference_alias_ptr_type(sample);
  code.often_if(is_not_zero(state.address), [&] {
    tree place = build2(MEM_REF, type, code.value(fold_convert(ptr_type_node, state.address)),
                        build_int_cst(pointer, 0));
    TREE_THIS_VOLATILE(place) = 1;
    tree plain = code.value(place);
    code.often_if(are_equal(bits_of(as_double(plain)), bits_of(state.stored)), [&] {
      const Total total = close(state, plain, type, code);
      tree value = code.value(fold_convert(TYPE_MAIN_VARIANT(type), total.value));
      code.assign(place, value);
      const compiled::Mark mark = mark_for(motions_.of(sample), state.sum->treatment.is_ordered);
      store_residual(code, state.address, value, total.residual, mark);
      if (state.is_exact()) keep_if_wide(code, state.address, value, total.residual, mark);
      for (const auto& [use, result] : results) {
        const Total leaving = result;
        code.often_if(are_equal(bits_of(leaving.value), bits_of(state.stored)),
                      [&] { assign_total(code, leaving, total); });
      }
    });
  });
  for (const auto& [use, result] : results) define_result(use, result, state, code);
}

void LoopSumWriter::define_result(use_operand_p use, Total total, const State& state, Code& code) {
  tree result = make_ssa_name(TREE_TYPE(USE_FROM_PTR(use)));
  code.assign(result, total.value);
  code.assign(carriers_.define(result, state.sum->treatment), total.residual);
  SET_USE(use, result);
}

void LoopSumWriter::write_step(const State& state, const Step& step, Code& code) {
  const std::size_t sign = step.subtracts() ? compiled::kSubtracts : 0;
  for (tree term : terms_of(step)) {
    tree residual = carriers_.of_term(term, step.statement, state.sum->treatment);
    has_merging_terms_ |= !real_zerop(residual);
    if (!state.is_exact()) {
      assign_total(code, state.so_far,
                   add_two_words(code, state.so_far, {term, residual}, nullptr, sign));
      continue;
    }
    code.rarely_if(is_sum(residual), [&] {
      if (is_from_others(term, state.sum->treatment, motions_))
        code.assign(state.has_merged, boolean_true_node);
      tree how = size_constant(sign | kRounds | kIsExact | kGoesOn);
      assign_total(code, state.so_far,
                   call_add(code, state.so_far, {no_term().value, residual}, no_residual(), how));
    });
    tree pointer = build_pointer_type(own_double_type());
    tree next = build2(MEM_REF, own_double_type(), fold_build_pointer_plus(buffers_, state.index),
                       build_int_cstu(pointer, state.buffer_end));
    code.assign(next, step.subtracts() ? fold_build1(NEGATE_EXPR, TREE_TYPE(term), term) : term);
    code.assign(state.index, word_operation(PLUS_EXPR, state.index, sizeof(double)));
    code.rarely_if(is_zero(state.index), [&] {
      assign_total(code, state.so_far,
                   call_for_total(code, routines::kAddTerms, terms_so_far(state)));
      code.assign(state.index, size_constant(-buffer_bytes_));
    });
  }
}

void LoopSumWriter::write_update(const State& state, const Update& update) {
  Code code(editor_, update.store);
  tree address = address_word(code, update.place);
  tree before = code.value(as_double(update.steps[0].running()));
  code.rarely_if(
      either(differ(address, state.address), differ(bits_of(before), bits_of(state.stored))), [&] {
        code.assign(state.address, address);
        begin(state,
              {before, find_residual(code, address, fold_convert(TREE_TYPE(update.place), before))},
              code);
      });
  for (const Step& step : update.steps) write_step(state, step, code);
  code.assign(state.stored, gimple_assign_rhs1(update.store));
  code.put_before(update.store);
}

void LoopSumWriter::write_lanes(const Facts& facts, Code& start) {
  std::vector<Lanes> rows;
  for (const State& state : states_) {
    const Chain& chain = state.sum->chain;
    if (state.is_exact() || chain.steps.empty()) return;
    Lanes& row = rows.emplace_back(Lanes{state.so_far, {}});
    for (const Step& step : chain.steps)
      for (tree term : terms_of(step)) row.terms.emplace_back(term, step.subtracts());
  }
  // The environment is asked for once, for as many rows as can be.
  Loop* const nest = facts.call_free.around(states_[0].sum->chain.steps[0].statement);
  Code before(editor_, nullptr);
  Code& code = nest == loop_ ? start : before;
  tree environment = code.variable(code.call(routines::kEnvironment, {}));
  before.put_on(loop_preheader_edge(nest));
  plugin::write_lanes(loop_, rows, environment, start);
}

void LoopSumWriter::write_terms(const Facts& facts) {
  edge entry = loop_preheader_edge(loop_);
  Code start(editor_, nullptr);
  if (all_bytes_ > 0) {
    start.assign(stack_, start.call(builtin_decl_explicit(BUILT_IN_STACK_SAVE), {}));
    // GCC warns of the negative indices, unless it cannot tell where they start.
    tree block = start.call(builtin_decl_explicit(BUILT_IN_ALLOCA), {size_constant(all_bytes_)});
    start.assign(buffers_,
                 word_operation(BIT_XOR_EXPR, block, layout_word(&compiled::Layout::zero)));
    cfun->calls_alloca = true;
  }
  std::vector<std::pair<Code, gimple*>> steps;
  for (const State& state : states_) {
    const LoopSum& sum = *state.sum;
    if (!sum.updates.empty()) {
      begin(state, empty_sum(), start);
      start.assign(state.address, size_constant(0));
      start.assign(state.stored, no_residual());
      for (const Update& update : sum.updates) write_update(state, update);
      continue;
    }
    tree first = PHI_ARG_DEF_FROM_EDGE(SSA_NAME_DEF_STMT(sum.chain.first), entry);
    begin(state, {first, carriers_.of_start(first, sum.destination)}, start);
    for (const Step& step : sum.chain.steps)
      write_step(state, step,
                 steps.emplace_back(Code(editor_, step.statement), step.statement).first);
  }
  if (!has_merging_terms_ && can_run_in_lanes(loop_)) write_lanes(facts, start);
  for (auto& [code, statement] : steps) code.put_before(statement);
  start.put_on(entry);
}

}  // namespace redscope::plugin
