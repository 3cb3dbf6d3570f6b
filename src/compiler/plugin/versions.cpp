#include "src/compiler/plugin/versions.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using Gate = Treatment::Gate;

/// A chosen limit. In a longer loop, the sums are a small part of the time.
constexpr std::size_t kMostCopied = 400;

class Copier {
 public:
  Copier(Sums& sums, const CallFreeLoops& call_free, Editor& editor, Calls& calls)
      : call_free_(call_free), editor_(editor), calls_(calls) {
    for (LoopSum& sum : sums.loop_sums) {
      note(sum.loop, sum.treatment);
      with_own_sum_.insert(sum.loop);
    }
    for (Addition& addition : sums.additions)
      note(loop_of(addition.step.statement), addition.treatment);
    for (auto& [update, treatment] : sums.updates) note(update.loop, treatment);
    for (auto& [update, treatment] : sums.atomics) note(update.loop, treatment);
  }

  void choose_within(const Loop* outer) {
    for (Loop* loop = outer->inner; loop != nullptr; loop = loop->next) {
      const auto found = gates_.find(loop);
      if (found == gates_.end()) continue;
      const bool has_open =
          std::ranges::any_of(found->second, [](const Gate* gate) { return *gate == Gate::open; });
      if (!has_open && !call_free_.has_calls(loop) && statements_of(loop).size() <= kMostCopied &&
          can_duplicate_loop_p(loop)) {
        chosen_.push_back(loop);
      } else if (!with_own_sum_.contains(loop)) {
        choose_within(loop);
      }
    }
  }

  std::set<basic_block> copy() {
    std::set<basic_block> copies;
    if (chosen_.empty()) return copies;
    for (Loop* const loop : chosen_) {
      const std::vector<Gate*>& gates = gates_[loop];
      const bool are_alike =
          std::ranges::all_of(gates, [&](const Gate* gate) { return *gate == *gates[0]; });
      Code code(editor_, nullptr);
      tree test = code.value(is_open(are_alike ? *gates[0] : Gate::is_parallel, calls_));
      code.put_last_in(split_edge(loop_preheader_edge(loop)));
      const profile_probability even = profile_probability::even();
      initialize_original_copy_tables();
      const Loop* const plain =
          loop_version(loop, build2(NE_EXPR, boolean_type_node, test, boolean_false_node), nullptr,
                       even, even, even, even, true);
      free_original_copy_tables();
      if (plain == nullptr) continue;
      for (const gimple* const statement : statements_of(plain))
        copies.insert(gimple_bb(statement));
      for (Gate* const gate : gates) *gate = Gate::open;
    }
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    return copies;
  }

 private:
  void note(Loop* loop, Treatment& treatment) {
    for (; loop != nullptr; loop = loop_around(loop)) gates_[loop].push_back(&treatment.gate);
  }

  const CallFreeLoops& call_free_;
  Editor& editor_;
  Calls& calls_;
  std::map<const Loop*, std::vector<Gate*>> gates_;
  std::set<const Loop*> with_own_sum_;
  std::vector<Loop*> chosen_;
};

}  // namespace

tree is_open(Gate gate, Calls& calls) {
  switch (gate) {
    case Gate::is_parallel: return is_not_zero(flag_word(&compiled::Flags::is_parallel));
    case Gate::has_scattered: return is_not_zero(flag_word(&compiled::Flags::has_scattered));
    case Gate::is_wanted: return calls.is_wanted();
    default: return boolean_true_node;
  }
}

std::set<basic_block> copy_gated_loops(Sums& sums, const CallFreeLoops& call_free, Editor& editor,
                                       Calls& calls) {
  Copier copier(sums, call_free, editor, calls);
  copier.choose_within(current_loops->tree_root);
  return copier.copy();
}

}  // namespace redscope::plugin
