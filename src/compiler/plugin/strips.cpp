#include "src/compiler/plugin/strips.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// Such a header can run once more for each strip, and nobody can tell.
bool only_tests(basic_block header) {
  for (gimple_stmt_iterator at = gsi_start_bb(header); !gsi_end_p(at); gsi_next(&at)) {
    gimple* const statement = gsi_stmt(at);
    if (gimple_vdef(statement) != nullptr || gimple_has_side_effects(statement) ||
        (is_gimple_assign(statement) && FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))) {
      return false;
    }
  }
  return true;
}

tree size_operation(tree_code code, tree a, tree b) {
  return fold_build2(code, size_type_node, a, b);
}

}  // namespace

Strips::Strips(const Sums& sums) {
  std::set<const Loop*> seen;
  for (const LoopSum& sum : sums.loop_sums) {
    for (const Step& step : sum.steps) {
      if (optimize < 2 || !seen.insert(loop_of(step.statement)).second) continue;
      if (const std::optional<Plan> plan = plan_for(loop_of(step.statement)))
        plans_.push_back(*plan);
    }
  }
}

std::optional<Strips::Plan> Strips::plan_for(Loop* loop) {
  edge exit = single_exit(loop);
  tree_niter_desc length;
  if (loop->inner != nullptr || exit == nullptr || (exit->flags & EDGE_COMPLEX) != 0 ||
      std::ranges::any_of(statements_of(loop), is_real_call) ||
      !number_of_iterations_exit(loop, exit, &length, false)) {
    return {};
  }
  const bool tests_last = single_pred_p(loop->latch) && single_pred(loop->latch) == exit->src &&
                          empty_block_p(loop->latch);
  if (!tests_last && (exit->src != loop->header || !only_tests(loop->header))) return {};
  if (TYPE_PRECISION(TREE_TYPE(length.niter)) > TYPE_PRECISION(size_type_node)) return {};
  tree latches = fold_build3(COND_EXPR, size_type_node, length.may_be_zero, size_constant(0),
                             fold_convert(size_type_node, length.niter));
  tree rounds = size_operation(PLUS_EXPR, latches, size_constant(tests_last ? 1 : 0));
  return {{loop, exit, !tests_last, rewrite_to_non_trapping_overflow(unshare_expr(rounds))}};
}

void Strips::check(const Carriers& carriers) {
  std::erase_if(plans_, [&](const Plan& plan) {
    for (gphi_iterator at = gsi_start_phis(plan.loop->header); !gsi_end_p(at); gsi_next(&at))
      if (carriers.may_carry(gimple_phi_result(at.phi()))) return true;
    return false;
  });
}

bool Strips::reserve(const Loop* loop, std::size_t terms, std::size_t capacity,
                     MakeRoom make_room) {
  const auto plan = std::ranges::find(plans_, loop, &Plan::loop);
  if (plan == plans_.end() || terms > capacity) return false;
  plan->longest = std::min(plan->longest, capacity / terms);
  plan->buffers.emplace_back(terms, std::move(make_room));
  return true;
}

void Strips::write(Editor& editor) {
  gsi_commit_edge_inserts();
  free_dominance_info(CDI_DOMINATORS);
  for (const Plan& plan : plans_)
    if (!plan.buffers.empty()) write(plan, editor);
}

// left = rounds
// again: strip = min(left, longest); left -= strip; make room
//        the loop, for `strip` rounds
//        if (left != 0) goto again
void Strips::write(const Plan& plan, Editor& editor) {
  Loop* const loop = plan.loop;
  auto* const test = as_a<gcond*>(gsi_stmt(gsi_last_bb(plan.exit->src)));
  tree left = new_variable(size_type_node);
  tree strip = new_variable(size_type_node);
  tree round = new_variable(size_type_node);

  basic_block again = split_edge(loop_preheader_edge(loop));
  edge from_before = single_pred_edge(again);
  edge into_loop = single_succ_edge(again);
  basic_block after = split_edge(plan.exit);
  edge leaving = single_succ_edge(after);
  edge back = make_edge(after, again, EDGE_TRUE_VALUE);
  leaving->flags = (leaving->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
  back->probability = profile_probability::unlikely();
  leaving->probability = back->probability.invert();
  gimple_stmt_iterator end = gsi_last_bb(after);
  gsi_insert_after(&end, gimple_build_cond(NE_EXPR, left, size_constant(0), nullptr, nullptr),
                   GSI_NEW_STMT);

  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    tree inner = gimple_phi_result(at.phi());
    if (virtual_operand_p(inner)) continue;
    gphi* const outer = create_phi_node(copy_ssa_name(inner), again);
    add_phi_arg(outer, PHI_ARG_DEF_FROM_EDGE(at.phi(), into_loop), from_before, UNKNOWN_LOCATION);
    add_phi_arg(outer,
                plan.tests_first ? inner : PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(loop)),
                back, UNKNOWN_LOCATION);
    SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), into_loop), gimple_phi_result(outer));
  }

  Code code(editor, test);
  code.assign(left, plan.rounds);
  code.put_on(from_before);
  code.assign(strip, size_operation(MIN_EXPR, left, size_constant(plan.longest)));
  code.assign(left, size_operation(MINUS_EXPR, left, strip));
  for (const auto& [terms, make_room] : plan.buffers)
    make_room(code, size_operation(MULT_EXPR, strip, size_constant(terms)));
  code.assign(round, size_constant(0));
  code.put_on(into_loop);
  code.assign(round, size_operation(PLUS_EXPR, round, size_constant(1)));
  plan.tests_first ? code.put_on(loop_latch_edge(loop)) : code.put_before(test);
  gimple_cond_set_condition(test, (plan.exit->flags & EDGE_TRUE_VALUE) != 0 ? GE_EXPR : LT_EXPR,
                            round, strip);
  update_stmt(test);

  free_numbers_of_iterations_estimates(loop);
  if (flag_tree_loop_vectorize && !optimize_size) {
    loop->dont_vectorize = false;
    loop->force_vectorize = cfun->has_force_vectorize_loops = true;
  }
}

}  // namespace redscope::plugin
