#include "src/compiler/plugin/single_chain.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// The names that hold the newest value at some point.
using Newest = std::set<tree>;

/// A forward data-flow analysis, which starts from hope and repeats until nothing changes.
class ChainProof {
 public:
  explicit ChainProof(const Chain& sum) : sum_(sum) {
    for (const Step& step : sum.steps) running_.emplace(step.statement, step.running());
    basic_block* const blocks = get_loop_body_in_dom_order(sum.loop);
    blocks_.assign(blocks, blocks + sum.loop->num_nodes);
    free(blocks);
  }

  bool holds() {
    for (bool has_changed = true; has_changed && is_sound_;) {
      has_changed = false;
      for (basic_block block : blocks_) {
        std::optional<Newest> newest = on_entry(block);
        if (!newest) continue;
        pass_through(block, *newest);
        const auto [known, is_new] = on_exit_.try_emplace(block, *newest);
        has_changed |= is_new || known->second != *newest;
        known->second = *newest;
      }
    }
    for (edge exit : get_loop_exit_edges(sum_.loop)) check_exit(exit);
    return is_sound_;
  }

 private:
  void require(const Newest& newest, tree holder) { is_sound_ &= newest.contains(holder); }

  std::optional<Newest> along(edge way) {
    if (way == loop_preheader_edge(sum_.loop)) return Newest{sum_.first};
    const auto before = on_exit_.find(way->src);
    if (before == on_exit_.end()) return {};
    Newest after = before->second;
    for (gphi_iterator at = gsi_start_phis(way->dest); !gsi_end_p(at); gsi_next(&at)) {
      if (before->second.contains(PHI_ARG_DEF_FROM_EDGE(at.phi(), way))) {
        after.insert(gimple_phi_result(at.phi()));
      } else {
        after.erase(gimple_phi_result(at.phi()));
      }
    }
    return after;
  }

  std::optional<Newest> on_entry(basic_block block) {
    std::optional<Newest> common;
    for (edge way : block->preds) {
      const std::optional<Newest> newest = along(way);
      if (!newest) continue;
      if (!common) common = newest;
      std::erase_if(*common, [&](tree holder) { return !newest->contains(holder); });
    }
    return common;
  }

  void pass_through(basic_block block, Newest& newest) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple* const statement = gsi_stmt(at);
      if (!is_gimple_assign(statement) || !sum_.names.contains(gimple_assign_lhs(statement)))
        continue;
      const auto step = running_.find(statement);
      if (step != running_.end()) {
        require(newest, step->second);
        newest.clear();
      } else {
        require(newest, copied_by(statement));
      }
      newest.insert(gimple_assign_lhs(statement));
    }
  }

  void check_exit(edge exit) {
    const Newest& newest = on_exit_[exit->src];
    for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
      tree leaving = PHI_ARG_DEF_FROM_EDGE(at.phi(), exit);
      if (sum_.names.contains(leaving)) require(newest, leaving);
    }
  }

  const Chain& sum_;
  std::map<const gimple*, tree> running_;  ///< by step
  std::vector<basic_block> blocks_;
  std::map<basic_block, Newest> on_exit_;
  bool is_sound_ = true;
};

}  // namespace

bool is_single_chain(const Chain& sum) { return ChainProof(sum).holds(); }

}  // namespace redscope::plugin
