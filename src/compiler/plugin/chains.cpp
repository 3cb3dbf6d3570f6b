#include "src/compiler/plugin/chains.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

constexpr const char* kIsRead = "the loop reads its running sum";

/// Follows the running sum through the loop. A chosen limit keeps compile time linear where the
/// value flows into all else, and so is no mere sum.
void follow(Chain& chain) {
  constexpr std::size_t kMostAfterObjection = 64;
  std::vector<tree> names{chain.first};
  chain.names = {chain.first};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (chain.objection != nullptr && i > kMostAfterObjection) break;
    for (gimple* const user : users_of(names[i])) {
      if (!is_inside(user, chain.loop)) continue;
      if (gimple_code(user) != GIMPLE_PHI && !is_addition(user) && copied_by(user) == nullptr) {
        chain.objection = kIsRead;
      } else if (chain.names.insert(gimple_get_lhs(user)).second) {
        names.push_back(gimple_get_lhs(user));
      }
    }
  }
  for (tree name : names) {
    gassign* const addition = assignment_of(name);
    if (!is_addition(addition)) continue;
    const bool has_first = chain.names.contains(gimple_assign_rhs1(addition));
    const bool has_second = chain.names.contains(gimple_assign_rhs2(addition));
    const bool is_read = has_second && (has_first || has_code(addition, MINUS_EXPR));
    if (is_read) chain.objection = kIsRead;
    // Kahan's loop has no other addition by which to list it.
    if (!is_read || (chain.steps.empty() && has_code(addition, PLUS_EXPR)))
      chain.steps.push_back({addition, has_first ? 1U : 2U});
  }
}

/// Keeps the steps that lead to the next round or out of the loop. Any other reads the sum.
void drop_dead_ends(Chain& chain) {
  std::set<tree> leading;
  std::vector<tree> pending;
  const auto reach = [&](tree name) {
    if (chain.names.contains(name) && leading.insert(name).second) pending.push_back(name);
  };
  const auto reach_all = [&] {
    while (!pending.empty()) {
      gimple* const definition = SSA_NAME_DEF_STMT(pending.back());
      pending.pop_back();
      ssa_op_iter operands;
      use_operand_p use = nullptr;
      FOR_EACH_PHI_OR_STMT_USE(use, definition, operands, SSA_OP_USE) reach(USE_FROM_PTR(use));
    }
  };
  const auto is_dead_end = [&](const Step& step) { return !leading.contains(step.result()); };
  reach(chain.first);
  reach_all();
  if (std::ranges::all_of(chain.steps, is_dead_end)) return chain.steps.clear();
  if (chain.objection != nullptr) std::erase_if(chain.steps, is_dead_end);
}

Chain chain_from(tree first, Loop* loop) {
  Chain chain{.loop = loop, .first = first};
  follow(chain);
  drop_dead_ends(chain);
  return chain;
}

const char* objection_to(const Chain& chain, const std::set<tree>& names_of_all) {
  for (const Step& step : chain.steps) {
    if (names_of_all.contains(step.term()))
      return "its terms come from another running sum, as a compensation's do";
    if (takes_back(assignment_of(original_of(step.running())), step.statement))
      return "it adds a number and takes it back, to round on purpose";
  }
  const auto is_narrower = [&](tree name) {
    return bytes_of(TREE_TYPE(name)) < bytes_of(TREE_TYPE(chain.first));
  };
  return std::ranges::any_of(chain.names, is_narrower) ? "it rounds a double to float on purpose"
                                                       : nullptr;
}

}  // namespace

std::vector<Chain> find_chains(function* body) {
  std::set<tree> taken;
  std::vector<Chain> chains;
  for (Loop* const loop : loops_of(body)) {
    const std::size_t first = chains.size();
    std::set<tree> names_of_all;
    for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
      tree name = gimple_phi_result(at.phi());
      if (!FLOAT_TYPE_P(TREE_TYPE(name)) || taken.contains(name)) continue;
      Chain chain = chain_from(name, loop);
      if (chain.steps.empty()) continue;
      names_of_all.insert(chain.names.begin(), chain.names.end());
      chains.push_back(std::move(chain));
    }
    for (Chain& chain : std::span(chains).subspan(first)) {
      if (chain.objection == nullptr) chain.objection = objection_to(chain, names_of_all);
      if (chain.objection == nullptr) taken.insert(chain.names.begin(), chain.names.end());
    }
  }
  // What an outer loop reads, an inner one may still only add to.
  std::for_each(chains.rbegin(), chains.rend(), [&](Chain& chain) {
    if (chain.objection == nullptr) return;
    std::erase_if(chain.steps,
                  [&](const Step& step) { return !taken.insert(step.result()).second; });
  });
  std::erase_if(chains, [](const Chain& chain) { return chain.steps.empty(); });
  return chains;
}

Chain part_within(const Chain& chain, Loop* loop) {
  if (loop == chain.loop) return chain;
  std::vector<tree> firsts;
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at))
    if (chain.names.contains(gimple_phi_result(at.phi())))
      firsts.push_back(gimple_phi_result(at.phi()));
  return firsts.size() == 1 ? chain_from(firsts[0], loop) : Chain{};
}

std::vector<tree> results_of(const Chain& chain) {
  std::vector<tree> results;
  for (edge exit : get_loop_exit_edges(chain.loop)) {
    for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
      tree result = gimple_phi_result(at.phi());
      if (chain.names.contains(PHI_ARG_DEF_FROM_EDGE(at.phi(), exit)) &&
          std::ranges::count(results, result) == 0) {
        results.push_back(result);
      }
    }
  }
  return results;
}

}  // namespace redscope::plugin
