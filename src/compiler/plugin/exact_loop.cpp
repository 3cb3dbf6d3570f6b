#include "src/compiler/plugin/exact_loop.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/loop_sums.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/runtime/abi.hpp"

namespace redscope::plugin {
namespace {

constexpr std::size_t kLongBuffer = 1024;
/// A loop with calls is slow anyway, and may be recursive, which makes the stack dear.
constexpr std::size_t kShortBuffer = 32;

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
  collect_addends(step.term, loop, addends);
  if (addends.size() == 1) return {step.term};
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    gassign* const next = assignment_of(PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(loop)));
    const bool is_pointer = has_code(next, POINTER_PLUS_EXPR);
    if (!is_pointer && !has_code(next, PLUS_EXPR)) continue;
    tree stride = gimple_assign_rhs2(next);
    const std::size_t unit = is_pointer ? bytes_of(TREE_TYPE(original_of(addends[0]))) : 1;
    if (tree_fits_uhwi_p(stride) && tree_to_uhwi(stride) == addends.size() * unit) return addends;
  }
  return {step.term};
}

/// A neighbour may store between the first load and the first step, where no check sees it.
tree has_changed_since(gassign* load) {
  tree value = gimple_assign_lhs(load);
  tree bits = build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(value)), 1);
  tree now =
      build2(MEM_REF, build_aligned_type(bits, BITS_PER_UNIT), address_of(gimple_assign_rhs1(load)),
             build_int_cst(build_pointer_type(char_type_node), 0));
  return build2(NE_EXPR, boolean_type_node, build1(VIEW_CONVERT_EXPR, bits, value), now);
}

tree size_sum(tree a, std::size_t b) {
  return fold_build2(PLUS_EXPR, size_type_node, a, size_constant(b));
}

bool is_unseen(const LoopSum& sum) {
  const auto_vec<edge> exits = get_loop_exit_edges(sum.loop);
  const bool can_throw = std::any_of(exits.begin(), exits.end(),
                                     [](edge exit) { return (exit->flags & EDGE_EH) != 0; });
  return sum.place == nullptr || (sum.neighbours.empty() && !sum.has_calls && !can_throw);
}

tree minus_zero() { return build_real(double_type_node, real_value_negate(&dconst0)); }

}  // namespace

ExactLoop::ExactLoop(const LoopSum& sum, Editor& editor, Shadows& shadows)
    : sum_(sum),
      editor_(editor),
      shadows_(shadows),
      is_unseen_(is_unseen(sum)),
      capacity_(sum.has_calls ? kShortBuffer : kLongBuffer),
      buffer_(new_local_array(term_type(), compiled::kBufferHeader + capacity_)),
      end_(new_variable(size_type_node)) {
  if (sum.place != nullptr) {
    address_ = new_variable(ptr_type_node);
    was_touched_ = new_variable(boolean_type_node);
  }
  for (edge exit : get_loop_exit_edges(sum.loop))
    if ((exit->flags & EDGE_EH) == 0) write_exit(exit);
}

void ExactLoop::write_exit(edge exit) {
  std::vector<use_operand_p> uses;
  for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at))
    if (sum_.names.contains(PHI_ARG_DEF_FROM_EDGE(at.phi(), exit)))
      uses.push_back(PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), exit));
  if (uses.empty() && sum_.place == nullptr) return;

  Code code(editor_, sum_.steps[0].statement);
  tree bytes = size_constant(bytes_of(sum_.type()));
  tree shadow = new_variable(ptr_type_node);
  tree value = new_variable(sum_.type());
  const auto finish = [&](tree total) {
    code.assign(shadow, total);
    if (!uses.empty()) code.assign(value, code.call(routines::kRounded, {total, bytes}));
  };
  if (sum_.place == nullptr) {
    finish(code.call(routines::kClose, {address_of(buffer_), count()}));
  } else {
    code.assign(shadow, null_pointer_node);
    if (!uses.empty()) code.assign(value, USE_FROM_PTR(uses[0]));
    code.often_if(both(is_not_zero(address_), is_zero(was_touched_)), [&] {
      finish(code.call(routines::kCloseAt,
                       {address_of(buffer_), count(), address_, bytes, size_constant(is_unseen_)}));
    });
  }
  for (use_operand_p use : uses) {
    tree result = make_ssa_name(TREE_TYPE(USE_FROM_PTR(use)));
    code.assign(result, value);
    SET_USE(use, result);
    shadows_.set(result, shadow);
  }
  code.put_on(exit);
}

tree ExactLoop::count() const {
  return fold_build2(MINUS_EXPR, size_type_node, end_, size_constant(compiled::kBufferHeader));
}

void ExactLoop::write_start() {
  edge entry = loop_preheader_edge(sum_.loop);
  Code code(editor_, sum_.steps[0].statement);
  if (sum_.place != nullptr) {
    code.assign(address_, null_pointer_node);
    code.assign(was_touched_, boolean_false_node);
  }
  if (is_unseen_) {
    tree start = sum_.phi != nullptr ? PHI_ARG_DEF_FROM_EDGE(sum_.phi, entry) : minus_zero();
    code.call(routines::kOpen, {address_of(buffer_), start, shadows_.of(start)});
  }
  // One that has yet to be opened counts as full, so that a single test serves both.
  code.assign(end_, size_constant(compiled::kBufferHeader + (is_unseen_ ? 0 : capacity_)));
  code.put_on(entry);
}

void ExactLoop::make_room(Code& code, tree terms, gassign* load) {
  const auto flush = [&] { code.call(routines::kFlush, {address_of(buffer_), count()}); };
  tree most = fold_build2(MINUS_EXPR, size_type_node,
                          size_constant(compiled::kBufferHeader + capacity_), terms);
  code.rarely_if(fold_build2(GT_EXPR, boolean_type_node, end_, most), [&] {
    if (is_unseen_) {
      flush();
    } else {
      code.often_if(is_not_zero(address_), flush);
      code.often_if(is_zero(address_), [&] {
        code.assign(address_, address_of(gimple_assign_rhs1(load)));
        if (!sum_.neighbours.empty()) code.assign(was_touched_, has_changed_since(load));
        code.call(routines::kOpenAt,
                  {address_of(buffer_), address_, size_constant(bytes_of(sum_.type()))});
      });
    }
    code.assign(end_, size_constant(compiled::kBufferHeader));
  });
}

void ExactLoop::write_term(Code& code, tree term, bool is_negated) {
  tree shadow = shadows_.of(term);
  tree value = new_variable(double_type_node);
  code.assign(value, is_negated ? fold_build1(NEGATE_EXPR, TREE_TYPE(term), term) : term);
  code.rarely_if(is_not_zero(shadow), [&] {
    code.call(routines::kAbsorb, {address_of(buffer_), term, shadow, size_constant(is_negated)});
    code.assign(value, minus_zero());
  });
  code.assign(element_of(buffer_, end_), value);
  code.assign(end_, size_sum(end_, 1));
}

void ExactLoop::write_overlap_check(gimple* neighbour) {
  tree place = gimple_op(neighbour, is_load(neighbour) ? 1 : 0);
  const std::size_t bytes = bytes_of(TREE_TYPE(place));
  tree gap =
      fold_build2(MINUS_EXPR, size_type_node, as_integer(address_of(place)), as_integer(address_));
  tree overlaps = fold_build2(LT_EXPR, boolean_type_node, size_sum(gap, bytes - 1),
                              size_constant(bytes + bytes_of(sum_.type()) - 1));
  Code code(editor_, neighbour);
  code.assign(was_touched_, either(was_touched_, overlaps));
  code.put_before(neighbour);
}

void ExactLoop::write_terms(Strips& strips) {
  write_start();
  std::map<const Loop*, std::size_t> terms_by_loop;
  for (const Step& step : sum_.steps)
    terms_by_loop[loop_of(step.statement)] += terms_of(step).size();
  const auto room = [this](Code& code, tree terms) { make_room(code, terms, nullptr); };
  std::set<const Loop*> with_room;
  for (const auto& [loop, terms] : terms_by_loop)
    if (is_unseen_ && strips.reserve(loop, terms, capacity_, room)) with_room.insert(loop);

  for (const Step& step : sum_.steps) {
    list_exact(step.statement, "a loop's sum");
    Code code(editor_, step.statement);
    gassign* const load = sum_.place != nullptr ? load_behind(step.running, sum_) : nullptr;
    if (load != nullptr && is_unseen_) code.assign(address_, address_of(gimple_assign_rhs1(load)));
    for (tree term : terms_of(step)) {
      if (!with_room.contains(loop_of(step.statement))) make_room(code, size_constant(1), load);
      write_term(code, term, step.is_negated);
    }
    code.put_before(step.statement);
  }
  for (gimple* const neighbour : sum_.neighbours) write_overlap_check(neighbour);
}

void ExactLoop::drop_plain_stores() {
  if (is_unseen_)
    for (gimple* const store : sum_.stores) remove_statement(store);
}

}  // namespace redscope::plugin
