#include "src/compiler/plugin/last_uses.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

constexpr std::size_t kMostVisited = 256;  // which keeps compile time linear

/// The values whose residual this one may have as it stands.
std::vector<tree> sources_of(gimple* statement) {
  std::vector<tree> sources;
  if (auto* const phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      sources.push_back(gimple_phi_arg_def(phi, i));
  } else if (copied_by(statement) != nullptr || has_code(statement, NEGATE_EXPR)) {
    sources.push_back(gimple_assign_rhs1(statement));
  }
  return sources;
}

/// A phi uses its argument on an edge.
struct Use {
  gimple* statement;
  edge on;
};

std::vector<Use> uses_of(tree value) {
  std::vector<Use> uses;
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST(use, iterator, value) {
    if (is_gimple_debug(USE_STMT(use))) continue;
    auto* const phi = dyn_cast<gphi*>(USE_STMT(use));
    edge on = nullptr;
    if (phi != nullptr)
      on = gimple_phi_arg_edge(phi, static_cast<std::size_t>(phi_arg_index_from_use(use)));
    uses.push_back({USE_STMT(use), on});
  }
  return uses;
}

/// The blocks at whose start the value is live. It stops past kMostVisited.
std::set<basic_block> blocks_that_need(tree value, const std::vector<Use>& uses) {
  std::set<basic_block> live;
  std::vector<basic_block> open;
  open.reserve(uses.size());
  for (const Use& use : uses)
    open.push_back(use.on != nullptr ? use.on->src : gimple_bb(use.statement));
  while (!open.empty() && live.size() <= kMostVisited) {
    basic_block block = open.back();
    open.pop_back();
    if (block == gimple_bb(SSA_NAME_DEF_STMT(value)) || !live.insert(block).second) continue;
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); ++i)
      open.push_back(EDGE_PRED(block, i)->src);
  }
  return live;
}

/// True too if that is too far to tell.
bool may_follow(const gimple* later, gimple* statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  for (std::size_t steps = 0; steps < kMostVisited; ++steps) {
    gsi_next_nondebug(&at);
    if (gsi_end_p(at)) return false;
    if (gsi_stmt(at) == later) break;
  }
  return true;
}

bool is_live_after(const Use& use, const std::vector<Use>& uses,
                   const std::set<basic_block>& live) {
  if (use.on != nullptr)
    return live.contains(use.on->dest) || std::ranges::count(uses, use.on, &Use::on) > 1;
  basic_block block = gimple_bb(use.statement);
  for (unsigned i = 0; i < EDGE_COUNT(block->succs); ++i)
    if (live.contains(EDGE_SUCC(block, i)->dest)) return true;
  return std::ranges::any_of(uses, [&](const Use& other) {
    if (other.on != nullptr) return other.on->src == block;
    return other.statement != use.statement && gimple_bb(other.statement) == block &&
           may_follow(other.statement, use.statement);
  });
}

bool dies_when_passed_on(tree value) {
  const std::vector<Use> uses = uses_of(value);
  if (uses.size() > kMostVisited) return false;
  const std::set<basic_block> live = blocks_that_need(value, uses);
  return live.size() <= kMostVisited && std::ranges::none_of(uses, [&](const Use& use) {
           return (is_addition(use.statement) || !sources_of(use.statement).empty()) &&
                  is_live_after(use, uses, live);
         });
}

}  // namespace

std::vector<tree> outliving(std::vector<tree> running_values) {
  std::vector<tree> found;
  std::set<tree> seen;
  while (!running_values.empty()) {
    tree value = running_values.back();
    running_values.pop_back();
    if (TREE_CODE(value) != SSA_NAME || !seen.insert(value).second) continue;
    gimple* const definition = SSA_NAME_DEF_STMT(value);
    // The runtime knows that what comes from memory or from a caller has another copy.
    if (SSA_NAME_IS_DEFAULT_DEF(value) || load_of(value) != nullptr) continue;
    if (!dies_when_passed_on(value)) found.push_back(value);
    for (tree source : sources_of(definition)) running_values.push_back(source);
  }
  return found;
}

}  // namespace redscope::plugin
