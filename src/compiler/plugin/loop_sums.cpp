#include "src/compiler/plugin/loop_sums.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/single_chain.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

constexpr const char* kIsRead = "the loop reads its running sum";

struct Candidate {
  LoopSum sum;
  const char* objection = nullptr;
};

/// Follows the running sum through the loop, from the names that `sum` starts with.
void follow(Candidate& candidate) {
  LoopSum& sum = candidate.sum;
  std::vector<tree> pending(sum.names.begin(), sum.names.end());
  while (!pending.empty()) {
    tree name = pending.back();
    pending.pop_back();
    for (gimple* const user : users_of(name)) {
      if (!is_inside(user, sum.loop) || std::ranges::count(sum.stores, user) > 0) continue;
      if (gimple_code(user) != GIMPLE_PHI && !is_addition(user) && copied_by(user) == nullptr) {
        candidate.objection = kIsRead;
      } else if (sum.names.insert(gimple_get_lhs(user)).second) {
        pending.push_back(gimple_get_lhs(user));
      }
    }
  }
  for (gimple* const statement : statements_of(sum.loop)) {
    if (!is_addition(statement) || !sum.names.contains(gimple_assign_lhs(statement))) continue;
    const bool has_first = sum.names.contains(gimple_assign_rhs1(statement));
    const bool has_second = sum.names.contains(gimple_assign_rhs2(statement));
    const bool is_read = has_second && (has_first || has_code(statement, MINUS_EXPR));
    if (is_read) candidate.objection = kIsRead;
    // Kahan's loop has no other addition by which to list it.
    if (!is_read || (sum.steps.empty() && has_code(statement, PLUS_EXPR))) {
      auto* const addition = as_a<gassign*>(statement);
      sum.steps.push_back(Step::of(addition, gimple_op(addition, has_first ? 1 : 2)));
    }
  }
}

/// Whether some additions lead from `value` back to where the iteration got its sum.
bool comes_round(const LoopSum& sum, tree value, bool has_added,
                 std::set<std::pair<tree, bool>>& seen) {
  if (!sum.names.contains(value) || !seen.emplace(value, has_added).second) return false;
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (definition == sum.phi || is_load(definition)) return has_added;
  if (auto* const phi = dyn_cast<gphi*>(definition)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      if (comes_round(sum, gimple_phi_arg_def(phi, i), has_added, seen)) return true;
    return false;
  }
  has_added |= is_addition(definition);
  return comes_round(sum, gimple_assign_rhs1(definition), has_added, seen) ||
         (has_code(definition, PLUS_EXPR) &&
          comes_round(sum, gimple_assign_rhs2(definition), has_added, seen));
}

bool comes_round(const LoopSum& sum, tree value) {
  std::set<std::pair<tree, bool>> seen;
  return comes_round(sum, value, false, seen);
}

/// (s + c) - c rounds s on purpose.
bool adds_and_takes_back(const LoopSum& sum) {
  return std::ranges::any_of(sum.steps, [&](const Step& second) {
    return std::ranges::any_of(sum.steps, [&](const Step& first) {
      if (original_of(second.running) != gimple_assign_lhs(first.statement)) return false;
      if (TREE_CODE(first.term) != REAL_CST || TREE_CODE(second.term) != REAL_CST)
        return first.term == second.term && first.is_negated != second.is_negated;
      tree opposite = first.is_negated != second.is_negated
                          ? first.term
                          : fold_build1(NEGATE_EXPR, TREE_TYPE(first.term), first.term);
      return operand_equal_p(opposite, second.term);
    });
  });
}

std::optional<Candidate> sum_in_register(Loop* loop, gphi* phi) {
  Candidate candidate{{.loop = loop, .phi = phi, .names = {gimple_phi_result(phi)}}};
  follow(candidate);
  if (!comes_round(candidate.sum, PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)))) return {};
  return candidate;
}

/// A local variable that no pointer can reach, although MPI is given its address.
bool is_out_of_reach(tree variable, const Loop* loop) {
  if (variable == nullptr || !auto_var_in_fn_p(variable, cfun->decl)) return false;
  const auto is_harmless = [&](const gimple* statement) {
    return callee_name(statement).starts_with("mpi_") && !is_inside(statement, loop);
  };
  const auto is_its_address = [](gimple*, tree base, tree, void* wanted) { return base == wanted; };
  return std::ranges::all_of(statements_of(cfun), [&](gimple* statement) {
    return is_harmless(statement) ||
           !walk_stmt_load_store_addr_ops(statement, variable, nullptr, nullptr, is_its_address);
  });
}

/// Notes the other accesses that may touch the sum's place. Returns false if one cannot be checked
/// as the loop runs.
bool find_neighbours(LoopSum& sum, const std::vector<gimple*>& statements) {
  tree variable = variable_of(sum.place);
  const bool is_alone = is_out_of_reach(variable, sum.loop);
  for (gimple* const statement : statements) {
    if (gimple_vuse(statement) == nullptr || std::ranges::count(sum.stores, statement) > 0 ||
        sum.names.contains(gimple_get_lhs(statement))) {
      continue;
    }
    if (is_alone) {
      const auto is_it = [](gimple*, tree base, tree, void* wanted) { return base == wanted; };
      if (!walk_stmt_load_store_ops(statement, variable, is_it, is_it)) continue;
    }
    if (!stmt_may_clobber_ref_p(statement, sum.place) &&
        !ref_maybe_used_by_stmt_p(statement, sum.place)) {
      continue;
    }
    if (is_load(statement) == is_store(statement) ||
        (is_store(statement) && gimple_assign_load_p(statement)) ||
        !is_plain_memory(gimple_op(statement, is_load(statement) ? 1 : 0))) {
      return false;
    }
    const auto is_beside = [&](const Step& step) {
      return is_inside(step.statement, loop_of(statement));
    };
    if (std::ranges::none_of(sum.steps, is_beside)) return false;  // checks would slow another loop
    sum.neighbours.push_back(statement);
  }
  return true;
}

std::optional<Candidate> sum_in_memory(Loop* loop, tree place,
                                       const std::vector<gimple*>& statements) {
  Candidate candidate{{.loop = loop, .place = place}};
  LoopSum& sum = candidate.sum;
  for (gimple* const statement : statements) {
    if (is_load(statement) && same_place(gimple_assign_rhs1(statement), place, loop))
      sum.names.insert(gimple_assign_lhs(statement));
    if (is_store(statement) && same_place(gimple_assign_lhs(statement), place, loop))
      sum.stores.push_back(statement);
  }
  follow(candidate);
  const bool only_grows = std::ranges::all_of(
      sum.stores, [&](gimple* store) { return comes_round(sum, gimple_assign_rhs1(store)); });
  const bool knows_address =
      candidate.objection != nullptr || std::ranges::all_of(sum.steps, [&](const Step& step) {
        return load_behind(step.running, sum) != nullptr;
      });
  if (sum.stores.empty() || !only_grows || !knows_address || !find_neighbours(sum, statements))
    return {};
  return candidate;
}

/// The two branches of a condition may share one store.
bool may_be_added(tree value) {
  value = original_of(value);
  return is_addition(assignment_of(value)) ||
         (TREE_CODE(value) == SSA_NAME && gimple_code(SSA_NAME_DEF_STMT(value)) == GIMPLE_PHI);
}

/// Tests the value first, since most stores are no sums and `stays_put` costs more.
bool may_be_sum(gimple* statement, const Loop* loop) {
  if (!is_store(statement) || gimple_has_volatile_ops(statement)) return false;
  tree place = gimple_assign_lhs(statement);
  return FLOAT_TYPE_P(TREE_TYPE(place)) && may_be_added(gimple_assign_rhs1(statement)) &&
         is_plain_memory(place) && stays_put(place, loop);
}

bool is_recursive() {
  return std::ranges::any_of(statements_of(cfun), [](const gimple* statement) {
    return is_gimple_call(statement) && gimple_call_fndecl(statement) == cfun->decl;
  });
}

std::vector<Candidate> candidates_in(Loop* loop, const std::set<tree>& taken) {
  const std::vector<gimple*> statements = statements_of(loop);
  std::vector<Candidate> candidates;
  std::vector<tree> places;
  for (gimple* const statement : statements) {
    std::optional<Candidate> candidate;
    tree target = gimple_get_lhs(statement);
    if (gimple_code(statement) == GIMPLE_PHI && gimple_bb(statement) == loop->header) {
      if (FLOAT_TYPE_P(TREE_TYPE(target)) && !taken.contains(target))
        candidate = sum_in_register(loop, as_a<gphi*>(statement));
    } else if (may_be_sum(statement, loop) && !taken.contains(gimple_assign_rhs1(statement)) &&
               std::ranges::none_of(places,
                                    [&](tree seen) { return same_place(seen, target, loop); })) {
      places.push_back(target);
      candidate = sum_in_memory(loop, target, statements);
    }
    if (!candidate || candidate->sum.steps.empty()) continue;
    candidate->sum.has_calls = std::ranges::any_of(statements, is_real_call) || is_recursive();
    candidates.push_back(std::move(*candidate));
  }
  return candidates;
}

const char* objection_to(const Candidate& candidate, const std::vector<Candidate>& all) {
  const LoopSum& sum = candidate.sum;
  if (const char* const reason = why_forbidden(sum.steps[0].statement, sum.type())) return reason;
  if (candidate.objection != nullptr) return candidate.objection;
  for (const Candidate& other : all) {
    const auto is_made_of_other = [&](const Step& step) {
      return other.sum.names.contains(step.term);
    };
    if (&other != &candidate && std::ranges::any_of(sum.steps, is_made_of_other))
      return "its terms come from another running sum, as a compensation's do";
  }
  if (adds_and_takes_back(sum)) return "it adds a number and takes it back, to round on purpose";
  const auto is_narrower = [&](tree name) {
    return bytes_of(TREE_TYPE(name)) < bytes_of(sum.type());
  };
  if (std::ranges::any_of(sum.names, is_narrower)) return "it rounds a double to float on purpose";
  if (!is_single_chain(sum)) return "the loop restarts its sum, or keeps an earlier value of it";
  return nullptr;
}

}  // namespace

gassign* load_behind(tree running, const LoopSum& sum) {
  running = original_of(running);
  if (TREE_CODE(running) != SSA_NAME) return nullptr;
  // The optimiser may have replaced a load by what an inner loop stored last, at each of its exits.
  auto* const exit = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(running));
  if (tree stored = exit != nullptr ? degenerate_phi_result(exit) : nullptr)
    return load_behind(stored, sum);
  gassign* const definition = assignment_of(running);
  const auto step = std::ranges::find(sum.steps, definition, &Step::statement);
  if (step != sum.steps.end()) return load_behind(step->running, sum);
  return is_load(definition) ? definition : nullptr;
}

void leave_alone(const LoopSum& sum, const char* reason, Sums& sums) {
  for (const Step& step : sum.steps) list_left_alone(step.statement, reason);
  sums.plain_names.insert(sum.names.begin(), sum.names.end());
}

void find_loop_sums(function* body, Sums& sums) {
  std::set<tree> taken;
  std::vector<Candidate> refused;
  for (Loop* const loop : loops_list(body, 0)) {
    std::vector<Candidate> candidates = candidates_in(loop, taken);
    for (Candidate& candidate : candidates)
      candidate.objection = objection_to(candidate, candidates);
    for (Candidate& candidate : candidates) {
      if (candidate.objection != nullptr) {
        refused.push_back(std::move(candidate));
      } else {
        taken.insert(candidate.sum.names.begin(), candidate.sum.names.end());
        sums.loop_sums.push_back(std::move(candidate.sum));
      }
    }
  }
  // What an outer loop reads, an inner one may still add exactly, and pass on from one round to the
  // next. So only additions are plain, and only those that no inner loop took.
  for (Candidate& candidate : refused) {
    LoopSum& sum = candidate.sum;
    std::erase_if(sum.steps, [&](const Step& step) {
      return taken.contains(gimple_assign_lhs(step.statement));
    });
    std::erase_if(sum.names, [&](tree name) {
      return taken.contains(name) || !is_addition(SSA_NAME_DEF_STMT(name));
    });
    leave_alone(sum, candidate.objection, sums);
  }
}

}  // namespace redscope::plugin
