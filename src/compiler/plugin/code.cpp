#include "src/compiler/plugin/code.hpp"

namespace redscope::plugin {

tree new_variable(tree type) {
  tree variable = create_tmp_reg(TYPE_MAIN_VARIANT(type));
  suppress_warning(variable);
  return variable;
}

tree element_of(tree array, tree index) {
  tree element = build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), array, index, nullptr, nullptr);
  suppress_warning(element);
  return element;
}

tree address_of(tree place) {
  if (TREE_CODE(place) == TARGET_MEM_REF) return tree_mem_ref_addr(ptr_type_node, place);
  tree base = get_base_address(place);
  if (base != nullptr && DECL_P(base)) TREE_ADDRESSABLE(base) = 1;
  return fold_convert(ptr_type_node, build_fold_addr_expr(unshare_expr(place)));
}

tree size_constant(std::size_t value) { return build_int_cstu(size_type_node, value); }

tree as_integer(tree pointer) { return fold_convert(size_type_node, pointer); }

tree is_not_zero(tree value) {
  return fold_build2(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree is_zero(tree value) {
  return fold_build2(EQ_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree either(tree a, tree b) { return fold_build2(BIT_IOR_EXPR, boolean_type_node, a, b); }
tree both(tree a, tree b) { return fold_build2(BIT_AND_EXPR, boolean_type_node, a, b); }

tree are_equal(tree a, tree b) {
  return fold_build2(EQ_EXPR, boolean_type_node, as_integer(a), as_integer(b));
}

tree differ(tree a, tree b) {
  return fold_build2(NE_EXPR, boolean_type_node, as_integer(a), as_integer(b));
}

tree all_ones_if(tree condition) {
  return fold_build1(NEGATE_EXPR, size_type_node, as_integer(condition));
}

tree word_operation(tree_code code, tree a, tree b) {
  return fold_build2(code, size_type_node, as_integer(a), as_integer(b));
}

tree word_operation(tree_code code, tree a, std::uint64_t b) {
  return word_operation(code, a, size_constant(b));
}

tree as_double(tree value) { return fold_convert(double_type_node, value); }
tree bits_of(tree value) { return fold_build1(VIEW_CONVERT_EXPR, size_type_node, value); }
tree double_from_bits(tree bits) { return fold_build1(VIEW_CONVERT_EXPR, double_type_node, bits); }

tree string_constant(const std::string& text) {
  return fold_convert(ptr_type_node,
                      build_string_literal(static_cast<unsigned>(text.size() + 1), text.c_str()));
}

bool Editor::finish() {
  if (!has_changed_) return false;
  for (gimple* const access : pinned_) {
    tree& place = *gimple_op_ptr(access, gimple_store_p(access) ? 0 : 1);
    place = DECL_P(place) ? build_simple_mem_ref(build_fold_addr_expr(place)) : unshare_expr(place);
    TREE_THIS_VOLATILE(place) = 1;
    update_stmt(access);
  }
  for (const auto& [call, callee] : redirections_) {
    gimple_call_set_nothrow(call, gimple_call_nothrow_p(call));
    gimple_call_set_fn(call, callee);
    gimple_call_reset_alias_info(call);
    update_stmt(call);
  }
  for (const auto& [statement, value] : replacements_) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gimple_assign_set_rhs_from_tree(&at, value);
    update_stmt(gsi_stmt(at));
  }
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  gsi_commit_edge_inserts();
  make_branches();
  make_repetitions();
  mark_virtual_operands_for_renaming(cfun);
  loops_state_set(LOOPS_NEED_FIXUP);
  return true;
}

void Editor::make_branches() {
  for (const Branch& branch : branches_) {
    edge taken = split_block(gimple_bb(branch.before), branch.before);
    basic_block test = taken->src;
    basic_block join = split_block(gimple_bb(branch.last), branch.last)->dest;
    gimple_stmt_iterator end = gsi_last_bb(test);
    gsi_insert_after(
        &end, gimple_build_cond(NE_EXPR, branch.condition, boolean_false_node, nullptr, nullptr),
        GSI_NEW_STMT);
    taken->flags = (taken->flags & ~EDGE_FALLTHRU) | EDGE_TRUE_VALUE;
    taken->probability =
        branch.is_likely ? profile_probability::likely() : profile_probability::very_unlikely();
    make_edge(test, join, EDGE_FALSE_VALUE)->probability = taken->probability.invert();
    taken->dest->count = taken->count();
    for (gimple* mark : {branch.before, branch.last}) remove_statement(mark);
  }
}

void Editor::make_repetitions() {
  for (const Repetition& repetition : repetitions_) {
    basic_block head = split_block(gimple_bb(repetition.before), repetition.before)->dest;
    edge back = split_block(gimple_bb(repetition.last), repetition.last);
    basic_block after = back->dest;
    redirect_edge_succ(back, head);
    for (const auto& [mark, condition] : repetition.exits) {
      edge onward = split_block(gimple_bb(mark), mark);
      gimple_stmt_iterator end = gsi_last_bb(onward->src);
      gsi_insert_after(&end,
                       gimple_build_cond(NE_EXPR, condition, boolean_false_node, nullptr, nullptr),
                       GSI_NEW_STMT);
      onward->flags = (onward->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
      onward->probability = profile_probability::likely().apply_scale(11, 10);
      make_edge(onward->src, after, EDGE_TRUE_VALUE)->probability = onward->probability.invert();
      onward->src->count = onward->dest->count = after->count.apply_scale(4, 1);
      remove_statement(mark);
    }
    for (gimple* mark : {repetition.before, repetition.last}) remove_statement(mark);
  }
}

Code::Code(Editor& editor, const gimple* near)
    : editor_(editor),
      location_(near != nullptr ? gimple_location(near) : DECL_SOURCE_LOCATION(cfun->decl)) {}

void Code::add(gimple* statement) {
  gimple_set_location(statement, location_);
  suppress_warning(statement);
  gimple_seq_add_stmt_without_update(&statements_, statement);
}

tree Code::value(tree expression) {
  gimple_seq steps = nullptr;
  tree result = force_gimple_operand(unshare_expr(expression), &steps, true, nullptr);
  for (gimple_stmt_iterator at = gsi_start(steps); !gsi_end_p(at); gsi_next(&at))
    suppress_warning(gsi_stmt(at));
  annotate_all_with_location(steps, location_);
  gimple_seq_add_seq_without_update(&statements_, steps);
  return result;
}

void Code::assign(tree target, tree expression) {
  target = unshare_expr(target);
  if (TREE_CODE(target) == MEM_REF) TREE_OPERAND(target, 0) = value(TREE_OPERAND(target, 0));
  add(gimple_build_assign(target, value(fold_convert(TREE_TYPE(target), expression))));
}

tree Code::variable(tree expression) {
  tree result = new_variable(TREE_TYPE(expression));
  assign(result, expression);
  return result;
}

tree Code::call(const Routine& routine, const std::vector<tree>& arguments) {
  return call(declaration_of(routine), arguments);
}

tree Code::call(tree callee, const std::vector<tree>& arguments) {
  auto_vec<tree> converted;
  tree parameter = TYPE_ARG_TYPES(TREE_TYPE(callee));
  for (tree argument : arguments) {
    converted.safe_push(value(fold_convert(TREE_VALUE(parameter), argument)));
    parameter = TREE_CHAIN(parameter);
  }
  gcall* const call = gimple_build_call_vec(callee, converted);
  tree type = TREE_TYPE(TREE_TYPE(callee));
  if (!VOID_TYPE_P(type)) gimple_call_set_lhs(call, make_ssa_name(type));
  add(call);
  return gimple_call_lhs(call);
}

void Code::branch(tree condition, bool is_likely, const std::function<void()>& write) {
  if (integer_zerop(condition)) return;
  if (integer_onep(condition)) return write();
  tree test = value(condition);
  // An outer branch comes first, so that an inner one finds its block's count.
  const std::size_t index = editor_.branches_.size();
  editor_.branches_.push_back({gimple_build_nop(), gimple_build_nop(), test, is_likely});
  add(editor_.branches_[index].before);
  write();
  add(editor_.branches_[index].last);
}

void Code::rarely_if(tree condition, const std::function<void()>& write) {
  branch(condition, false, write);
}

void Code::often_if(tree condition, const std::function<void()>& write) {
  branch(condition, true, write);
}

void Code::repeat(const std::function<void()>& write) {
  editor_.repetitions_.push_back({gimple_build_nop(), gimple_build_nop(), {}});
  add(editor_.repetitions_.back().before);
  write();
  add(editor_.repetitions_.back().last);
}

void Code::leave_if(tree condition) {
  tree test = value(condition);
  add(editor_.repetitions_.back().exits.emplace_back(gimple_build_nop(), test).first);
}

gimple_seq Code::take() {
  editor_.has_changed_ |= statements_ != nullptr;
  gimple_seq taken = statements_;
  statements_ = nullptr;
  return taken;
}

void Code::put_before(gimple* statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_insert_seq_before(&at, take(), GSI_SAME_STMT);
}

void Code::put_after(gimple* statement) {
  if (!stmt_ends_bb_p(statement)) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    return gsi_insert_seq_after(&at, take(), GSI_SAME_STMT);
  }
  put_first_on(find_fallthru_edge(gimple_bb(statement)->succs));
}

void Code::put_on(edge way) { gimple_seq_add_seq_without_update(&PENDING_STMT(way), take()); }

void Code::put_first_on(edge way) {
  gimple_seq_add_seq_without_update(&statements_, PENDING_STMT(way));
  PENDING_STMT(way) = take();
}

void Code::put_first_in(basic_block block) {
  gimple_stmt_iterator at = gsi_after_labels(block);
  gsi_insert_seq_before(&at, take(), GSI_SAME_STMT);
}

void Code::put_last_in(basic_block block) {
  gimple_stmt_iterator at = gsi_last_bb(block);
  gsi_insert_seq_after(&at, take(), GSI_NEW_STMT);
}

void remove_statement(gimple* statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  if (gimple_vdef(statement) != nullptr) {
    unlink_stmt_vdef(statement);
    if (TREE_CODE(gimple_vdef(statement)) == SSA_NAME) release_ssa_name(gimple_vdef(statement));
  }
  gsi_remove(&at, true);
}

}  // namespace redscope::plugin
