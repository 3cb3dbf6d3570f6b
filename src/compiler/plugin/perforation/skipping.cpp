#include "src/compiler/plugin/perforation/skipping.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/perforation/parts.hpp"

namespace redscope::plugin {
namespace {

using loops::kOneIteration;

/// Beyond this, one test in so many iterations costs less than the longer code would.
constexpr loops::Schedule kLongestUnrolling = 8;

tree on_words(tree_code code, tree word, std::uint64_t constant) {
  tree type = TREE_CODE_CLASS(code) == tcc_comparison ? boolean_type_node : size_type_node;
  return fold_build2(code, type, word, size_constant(constant));
}

tree field_of(tree word, int first_bit, int bits) {
  return on_words(BIT_AND_EXPR, on_words(RSHIFT_EXPR, word, static_cast<unsigned>(first_bit)),
                  (std::uint64_t{1} << bits) - 1);
}

/// The record's schedule, for which the runtime is asked unless it has left a constant one there.
tree load_schedule(Code& code, tree record, const Routine& routine, std::vector<tree> arguments) {
  tree schedule = new_variable(size_type_node);
  arguments.insert(arguments.begin(), address_of(record));
  code.assign(schedule, element_of(record, integer_zero_node));
  code.often_if(is_zero(schedule), [&] { code.assign(schedule, code.call(routine, arguments)); });
  return schedule;
}

/// Moves the edge on to the new block's way out.
basic_block insert_block_on(edge& way) {
  basic_block block = split_edge(way);
  way = single_succ_edge(block);
  return block;
}

}  // namespace

SkippingLoop::SkippingLoop(const Iteration& iteration, const std::vector<std::size_t>& parts,
                           bool may_skip, ScheduleSource source)
    : source_(std::move(source)),
      may_skip_(may_skip),
      is_innermost_(iteration.loop()->inner == nullptr),
      entry_(loop_preheader_edge(iteration.loop())),
      back_(loop_latch_edge(iteration.loop())),
      first_back_(back_) {
  if (!may_skip) return;
  for (gphi_iterator at = gsi_start_phis(entry_->dest); !gsi_end_p(at); gsi_next(&at)) {
    if (!virtual_operand_p(gimple_phi_result(at.phi()))) phis_.push_back(at.phi());
    if (iteration.control().contains(at.phi())) advancing_phis_.push_back(at.phi());
  }
  for (const BodyStep& step : iteration.steps())
    if (iteration.control().contains(step.first)) control_.push_back(step.first);
  for (const std::size_t part : parts) {
    // What a routine returns beside its stores is mostly a status.
    const BodyStep& step = iteration.steps()[part];
    tree number = number_from(step);
    watched_.push_back(step.has_effects && number != nullptr && !FLOAT_TYPE_P(TREE_TYPE(number))
                           ? nullptr
                           : number);
  }
  if (!parts.empty() && source_.parts != 0) mark_stretches(iteration, parts);
}

void SkippingLoop::mark_stretches(const Iteration& iteration,
                                  const std::vector<std::size_t>& parts) {
  std::vector<BodyStep> steps = iteration.steps();
  std::vector<std::uint64_t> skipped = expand_parts(iteration, parts);
  steps.push_back({back_->src, nullptr, {}});
  skipped.push_back(0);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (source_.parts) skipped[i] &= std::uint64_t{1} << *source_.parts;
    if (skipped[i] == (i > 0 ? skipped[i - 1] : 0)) continue;
    stretches_.push_back({gimple_build_nop(), skipped[i]});
    // An iterator past the end of a block inserts at its end.
    gimple_stmt_iterator at = gsi_start_bb(steps[i].block);
    while (!gsi_end_p(at) && gsi_stmt(at) != steps[i].first) gsi_next(&at);
    gsi_insert_before(&at, stretches_.back().mark, GSI_SAME_STMT);
  }
}

void SkippingLoop::keep_plain_nest(const std::string& names) {
  tree answer = nullptr;
  append_code(insert_block_on(entry_), [&](Code& code) {
    answer = load_schedule(code, new_record(loops::kRecordLength), routines::kIsNestWhole,
                           {string_constant(names)});
  });
  keep_plain_copy(on_words(EQ_EXPR, answer, loops::kWholeRun));
}

void SkippingLoop::keep_plain_copy(tree is_whole) {
  basic_block plain = copy_blocks(blocks_within(back_)).at(entry_->dest);
  basic_block test = insert_block_on(entry_);
  insert_block_on(entry_);
  jump_if(test, is_whole, plain, profile_probability::even());
}

void SkippingLoop::fetch_schedule() {
  if (source_.constant) return void(schedule_ = size_constant(*source_.constant));
  record_ = new_record(loops::kRecordLength);
  append_code(insert_block_on(entry_), [&](Code& code) {
    const std::string& baked = options.baked_knobs;
    schedule_ = load_schedule(code, record_, routines::kEnterLoop,
                              {string_constant(source_.description), source_.context,
                               baked.empty() ? null_pointer_node : string_constant(baked)});
  });
}

void SkippingLoop::report_exits() {
  const Blocks blocks = blocks_within(back_);
  const std::set inside(blocks.begin(), blocks.end());
  std::vector<edge> exits;
  for (basic_block block : blocks)
    for (edge way : block->succs)
      if (!inside.contains(way->dest) && (way->flags & EDGE_EH) == 0) exits.push_back(way);
  for (edge exit : exits) {
    append_code(split_edge(exit), [&](Code& code) {
      code.rarely_if(is_not_zero(on_words(BIT_AND_EXPR, schedule_, loops::kIsTimed)),
                     [&] { code.call(routines::kLeaveLoop, {address_of(record_)}); });
    });
  }
}

void SkippingLoop::report_values(const PlainFunction& function) {
  tree is_watched = new_variable(size_type_node);
  append_code(insert_block_on(entry_), [&](Code& code) {
    code.assign(is_watched, on_words(BIT_AND_EXPR, schedule_, loops::kIsWatched));
  });
  std::vector<tree> arguments(1 + loops::kMostParts, build_zero_cst(double_type_node));
  arguments[0] = address_of(record_);
  for (std::size_t i = 0; i < watched_.size(); ++i)
    if (watched_[i] != nullptr) arguments[1 + i] = function.variable_of(watched_[i]);
  append_code(insert_block_on(back_), [&](Code& code) {
    code.rarely_if(is_not_zero(is_watched),
                   [&] { code.assign(is_watched, code.call(routines::kWatchParts, arguments)); });
  });
}

void SkippingLoop::guard_stretches() {
  skipped_parts_ = new_variable(size_type_node);
  append_code(insert_block_on(entry_),
              [&](Code& code) { code.assign(skipped_parts_, size_constant(0)); });
  Blocks gates;
  for (const Stretch& stretch : stretches_)
    gates.push_back(split_edge(split_block(gimple_bb(stretch.mark), stretch.mark)));
  for (std::size_t i = 0; i + 1 < gates.size(); ++i) {
    if (stretches_[i].skipped == 0) continue;
    tree bits = fold_build2(RSHIFT_EXPR, size_type_node, size_constant(stretches_[i].skipped),
                            skipped_parts_);
    jump_if(gates[i], is_not_zero(on_words(BIT_AND_EXPR, bits, 1)), gates[i + 1],
            profile_probability::even());
  }
}

/// An iteration of the control alone.
basic_block SkippingLoop::add_counting_iteration(const PlainFunction& function,
                                                 basic_block next) const {
  basic_block const first = new_block_before(next);
  basic_block block = first;
  for (const gimple* phi : phis_) append_copy(block, function.lowered(phi).take);
  for (gimple* statement : control_) {
    auto* const test = dyn_cast<gcond*>(statement);
    if (test == nullptr) {
      append_copy(block, statement);
      continue;
    }
    edge exit = EDGE_SUCC(gimple_bb(test), 0);
    if (std::ranges::count(blocks_within(back_), exit->dest) > 0)
      exit = EDGE_SUCC(gimple_bb(test), 1);
    tree holds = build2(gimple_cond_code(test), boolean_type_node, gimple_cond_lhs(test),
                        gimple_cond_rhs(test));
    basic_block rest = split_edge(single_succ_edge(block));
    jump_if(block, (exit->flags & EDGE_TRUE_VALUE) != 0 ? holds : invert_truthvalue(holds),
            exit->dest, exit->probability);
    block = rest;
  }
  for (const gimple* phi : advancing_phis_)
    append_copy(block, function.lowered(phi).gives.at(first_back_));
  return first;
}

/// An iteration without the parts. An innermost loop gets a copy of its body for it, so that no
/// test is left in the whole iterations; in another, a few tests cost nothing beside the inner
/// loop.
basic_block SkippingLoop::add_partial_iteration(const Blocks& body, basic_block next) const {
  basic_block header = body[0];
  if (is_innermost_) {
    const std::map<basic_block, basic_block> copies = copy_blocks(body);
    for (const auto& [block, copy] : copies) forget_restrict(copy);
    header = copies.at(header);
    redirect_edge_and_branch(single_pred_edge(header), next);
  }
  basic_block first = new_block_before(header);
  append_code(first, [&](Code& code) {
    code.assign(skipped_parts_, source_.parts
                                    ? size_constant(*source_.parts)
                                    : field_of(schedule_, loops::kPartsShift, loops::kMostParts));
  });
  return first;
}

void SkippingLoop::unroll(const PlainFunction& function, loops::Schedule stride) {
  const Blocks body = blocks_within(back_);
  basic_block next = new_block_before(body[0]);
  append_code(next, [&](Code& code) { code.assign(skipped_parts_, size_constant(0)); });
  for (; stride > kOneIteration; stride -= kOneIteration)
    next = source_.parts != 0 ? add_partial_iteration(body, next)
                              : add_counting_iteration(function, next);
  redirect_edge_and_branch(back_, next);
}

/// After each iteration, counts down to the next whole one.
void SkippingLoop::add_dispatch(const PlainFunction& function) {
  tree wait = new_variable(size_type_node);
  append_code(insert_block_on(entry_), [&](Code& code) {
    code.assign(wait, field_of(schedule_, loops::kDistanceBits, loops::kDistanceBits));
  });
  const Blocks body = blocks_within(back_);
  basic_block whole = new_block_before(body[0]);
  append_code(whole, [&](Code& code) {
    code.assign(wait, fold_build2(PLUS_EXPR, size_type_node, wait,
                                  field_of(schedule_, 0, loops::kDistanceBits)));
    code.assign(skipped_parts_, size_constant(0));
  });
  basic_block dispatch = new_block_before(whole);
  append_code(dispatch,
              [&](Code& code) { code.assign(wait, on_words(MINUS_EXPR, wait, kOneIteration)); });
  basic_block light = nullptr;
  if (!control_.empty() && source_.parts.value_or(0) == 0)
    light = add_counting_iteration(function, dispatch);
  if (!stretches_.empty()) {
    basic_block partial = add_partial_iteration(body, dispatch);
    if (light == nullptr) {
      light = partial;
    } else {
      light = new_block_before(light);
      jump_if(light, is_not_zero(field_of(schedule_, loops::kPartsShift, loops::kMostParts)),
              partial, profile_probability::even());
    }
  }
  if (light == nullptr) light = new_block_before(whole);
  jump_if(dispatch, on_words(GE_EXPR, wait, kOneIteration), light, profile_probability::even());
  redirect_edge_and_branch(back_, dispatch);
}

void SkippingLoop::rewrite(const PlainFunction& function) {
  const bool is_tunable = options.baked_knobs.empty();
  fetch_schedule();
  if (is_tunable) report_exits();
  if (!may_skip_) return;
  if (is_innermost_ && !source_.constant)
    keep_plain_copy(
        on_words(EQ_EXPR, on_words(BIT_AND_EXPR, schedule_, ~loops::kIsTimed), loops::kWholeRun));
  if (is_tunable) report_values(function);
  guard_stretches();
  const loops::Schedule stride = source_.constant.value_or(0) % (1 << loops::kDistanceBits);
  if (is_innermost_ && source_.constant && stride % kOneIteration == 0 &&
      stride <= kLongestUnrolling * kOneIteration) {
    unroll(function, stride);
  } else {
    add_dispatch(function);
  }
}

}  // namespace redscope::plugin
