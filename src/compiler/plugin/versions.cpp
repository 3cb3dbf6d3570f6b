#include "src/compiler/plugin/versions.hpp"

#include "src/compiler/plugin/flags.hpp"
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
      std::set<Gate> kinds;
      for (const Gate* const gate : gates) kinds.insert(*gate);
      tree test = boolean_false_node;
      for (const Gate kind : kinds) test = either(test, is_open(kind, calls_));
      Code code(editor_, nullptr);
      test = code.value(test);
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
      for (Gate* const gate : gates) *gate = kinds.size() == 1 ? Gate::open : *gate;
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

std::set<basic_block> copy_gated_loops(Sums& sums, const CallFreeLoops& call_free, Editor& editor,
                                       Calls& calls) {
  Copier copier(sums, call_free, editor, calls);
  copier.choose_within(current_loops->tree_root);
  return copier.copy();
}

}  // namespace redscope::plugin
