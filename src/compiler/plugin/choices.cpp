#include "src/compiler/plugin/choices.hpp"

#include "src/compiler/plugin/chain_choices.hpp"
#include "src/compiler/plugin/chains.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/origins.hpp"
#include "src/compiler/plugin/single_chain.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/unreached.hpp"
#include "src/compiler/plugin/update_choices.hpp"
#include "src/compiler/plugin/updates.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit on the sums of one function that are followed as a precaution. Beyond it the
/// code is generated, and would take several times as long to compile.
constexpr std::size_t kMostPrecautions = 100;

class SumChooser {
 public:
  SumChooser(const std::vector<gimple*>& statements, Facts& facts)
      : statements_(statements),
        facts_(facts),
        chains_(find_chains(cfun)),
        updates_(find_updates(statements)) {}

  Sums run() {
    drop_updates_within_chains();
    note_arrays_that_threads_merge();
    note_overwritten();
    for (const Update& update : updates_)
      if (update.branches) stepwise_.insert(spelling_of(update.place));
    std::vector<Choice> choices = choose_for_updates(updates_, facts_);
    is_crowded_ = chains_.size() + static_cast<std::size_t>(
                                       std::ranges::count_if(choices, &Choice::is_precaution)) >
                  kMostPrecautions;
    for (std::size_t i = 0; i < updates_.size(); ++i) {
      const std::optional<Treatment>& treatment = choices[i].treatment;
      for (const Step& step : updates_[i].steps) chosen_[step.statement] = treatment;
      facts_.has_pairs |= treatment && treatment->is_ordered &&
                          treatment->gate == Treatment::Gate::has_layouts &&
                          treatment->needs == Treatment::Needs::nothing;
    }
    for (const Chain& chain : chains_) take_chain(chain);
    for (std::size_t i = 0; i < updates_.size(); ++i) take_update(updates_[i], choices[i]);
    take_relayed_additions();
    note_unreached_sums(statements_, facts_, sums_);
    return std::move(sums_);
  }

 private:
  /// A running sum that is stored in each round looks like an update too.
  void drop_updates_within_chains() {
    std::set<const gimple*> steps;
    for (const Chain& chain : chains_)
      for (const Step& step : chain.steps) steps.insert(step.statement);
    std::erase_if(updates_, [&](const Update& update) {
      return std::ranges::any_of(update.steps,
                                 [&](const Step& step) { return steps.contains(step.statement); });
    });
  }

  void note_overwritten() {
    std::set<const gimple*> adding;
    for (const Update& update : updates_) adding.insert(update.store);
    for (const gimple* const store : statements_) {
      if (adding.empty() || !is_store(store) || adding.contains(store) ||
          !contains_float(TREE_TYPE(place_of(store))))
        continue;
      facts_.overwritten.note(store, facts_.motions);
    }
  }

  void note_arrays_that_threads_merge() {
    for (const Update& update : updates_) {
      const gassign* const load = load_of(update.steps[0].term());
      if (update.sharing == Update::Sharing::none || load == nullptr) continue;
      // A loop over one array may as well add its elements to one total.
      const Motion source = facts_.motions.of(place_of(load));
      if ((source.loops() & ~facts_.motions.of(update.place).loops()) == 0)
        facts_.destinations.reduced.insert(object_of(place_of(load)));
    }
  }

  Choice unless_crowded(const Choice& choice) const {
    return is_crowded_ && choice.is_precaution() ? Choice{"the function has too many sums"}
                                                 : choice;
  }

  void take_chain(const Chain& chain) {
    const Fate fate = fate_of(chain, chosen_, facts_);
    Choice choice = unless_crowded(choose_for_chain(chain, fate, facts_));
    const char* objection = chain.objection;
    if (objection != nullptr && choice.treatment) choice.treatment->is_ordered = false;
    if (objection == nullptr && (choice.treatment || is_included(chain.steps[0].statement)) &&
        !is_single_chain(chain))
      objection = "the loop restarts its sum, or keeps an earlier value of it";
    const std::optional<Treatment> treatment = settle(choice, chain.steps, objection, sums_);
    for (const Step& step : chain.steps) chosen_[step.statement] = treatment;
    if (!fate.is_reduced && !(treatment && treatment->is_ordered)) note_hidden_index(chain, sums_);
    if (!treatment) return;

    std::set<const gimple*> collected;
    for (const Step& step : chain.steps) {
      if (collected.contains(step.statement)) continue;
      Loop* const loop = facts_.call_free.around(step.statement, chain.loop);
      Chain part = loop != nullptr ? part_within(chain, loop) : Chain{};
      if (part.steps.empty()) {
        Treatment by_itself = *treatment;
        by_itself.rounds = treatment->words == Treatment::Words::two;  // and else at the end
        sums_.additions.push_back({step, by_itself});
        continue;
      }
      for (const Step& taken : part.steps) collected.insert(taken.statement);
      sums_.loop_sums.push_back({loop, *treatment, std::move(part), {}, fate.element});
    }
    sums_.running_names.insert(chain.names.begin(), chain.names.end());
    for (tree result : results_of(chain)) {
      if (treatment->rounds && !treatment->is_row && collected.size() < chain.steps.size())
        sums_.to_round.emplace_back(result, Treatment::Gate::open);
      if (treatment->is_row) follow_row(result, fate.element, 0);
    }
  }

  /// What is added to a row, such as the right-hand side or the rest of the row, joins its sum.
  void follow_row(tree name, tree destination, int operations) {
    if (operations > kMostOperations || !row_names_.insert(name).second) return;
    for (gimple* const user : users_of(name)) {
      const auto known = chosen_.find(user);
      if (known != chosen_.end() && known->second &&
          known->second->needs == Treatment::Needs::nothing)
        continue;
      if (is_addition(user) && known != chosen_.end() && is_in_chain(user)) continue;
      if (is_addition(user) && !joins_row(user)) continue;
      if (is_addition(user) && finishing_.insert(user).second) {
        const Step step{as_a<gassign*>(user), gimple_assign_rhs2(user) == name ? 1U : 2U};
        const Treatment treatment{.words = Treatment::Words::two,
                                  .rounds = true,
                                  .needs = Treatment::Needs::term_is_sum,
                                  .is_ordered = true,
                                  .is_row = true};
        add_to_list(
            user, is_excluded(user) ? "left alone: it is excluded" : "merged: it may finish a row");
        if (!is_excluded(user)) sums_.additions.push_back({step, treatment, destination});
      }
      const bool is_exit = gimple_code(user) == GIMPLE_PHI &&
                           (loop_of(user) == nullptr || loop_of(user)->header != gimple_bb(user));
      if (is_exit || copied_by(user) != nullptr || has_code(user, NEGATE_EXPR))
        follow_row(gimple_get_lhs(user), destination, operations);
      if (is_addition(user) || is_scaling(user, name, facts_.motions))
        follow_row(gimple_get_lhs(user), destination, operations + 1);
    }
  }

  /// Only a result that is stored can be finished by a later call.
  static bool is_stored(tree name, int depth = 0) {
    return depth <= 2 * kMostOperations && std::ranges::any_of(users_of(name), [&](gimple* user) {
             const bool is_kept = is_addition(user) || copied_by(user) != nullptr ||
                                  has_code(user, NEGATE_EXPR) || gimple_code(user) == GIMPLE_PHI;
             return is_store(user) || (is_kept && is_stored(gimple_get_lhs(user), depth + 1));
           });
  }

  bool joins_row(const gimple* addition) const {
    const auto is_row = [&](tree operand) { return row_names_.contains(operand); };
    return is_stored(gimple_assign_lhs(addition)) ||
           (is_row(gimple_assign_rhs1(addition)) && is_row(gimple_assign_rhs2(addition)));
  }

  /// `r[i] = f[i] + received[i]`, and Fortran's `f(at) = f(at) + w`, which goes through a
  /// temporary.
  void take_relayed_additions() {
    std::set<std::pair<Object, Object>> scattered_from;
    for (gimple* const store : statements_) {
      const gassign* const load = is_store(store) ? load_of(gimple_assign_rhs1(store)) : nullptr;
      if (load != nullptr && facts_.motions.of(place_of(store)).gathered != 0)
        scattered_from.emplace(object_of(place_of(store)), object_of(place_of(load)));
    }
    for (gimple* const store : statements_) {
      gassign* const addition =
          is_store(store) ? assignment_of(original_of(gimple_assign_rhs1(store))) : nullptr;
      if (!is_addition(addition) || !is_float(TREE_TYPE(place_of(store))) ||
          chosen_.contains(addition) || finishing_.contains(addition))
        continue;
      for (unsigned side = 1;
           side <= (has_code(addition, PLUS_EXPR) ? 2U : 1U) && !chosen_.contains(addition);
           ++side) {
        const Step step{addition, side};
        const gassign* const load = element_loaded_for(step.running(), facts_.motions);
        if (load == nullptr) continue;
        const bool is_scatter =
            facts_.motions.of(place_of(load)).gathered != 0 &&
            scattered_from.contains({object_of(place_of(load)), object_of(place_of(store))});
        if (!is_scatter && !facts_.destinations.is_received(step.term())) continue;
        const std::optional<Treatment> treatment = chosen_[addition] =
            settle(is_scatter ? scatter_add() : merge_from_others(), {step}, nullptr, sums_);
        if (treatment) sums_.additions.push_back({step, *treatment});
      }
    }
  }

  bool is_in_chain(const gimple* addition) const {
    return std::ranges::any_of(chains_, [&](const Chain& chain) {
      return chain.names.contains(gimple_assign_lhs(addition));
    });
  }

  void take_update(const Update& update, const Choice& choice) {
    if (std::ranges::any_of(update.steps,
                            [&](const Step& step) { return finishing_.contains(step.statement); }))
      return;
    const std::optional<Treatment> treatment =
        settle(unless_crowded(choice), update.steps, update.objection, sums_);
    if (!(treatment && treatment->is_ordered)) note_hidden_index(update, sums_);
    if (!treatment) return;
    const bool is_from_others =
        update.sharing != Update::Sharing::none || facts_.destinations.awaits_messages ||
        facts_.destinations.joins_threads || facts_.destinations.starts_threads;
    sums_.merges_arrays |= is_from_others && treatment->words == Treatment::Words::two &&
                           treatment->needs != Treatment::Needs::total_is_sum &&
                           element_loaded_for(update.steps[0].term(), facts_.motions) != nullptr;
    if (update.sharing == Update::Sharing::atomic)
      return void(sums_.atomics.emplace_back(update, *treatment));
    const bool is_own_total = update.sharing == Update::Sharing::none &&
                              !stepwise_.contains(spelling_of(update.place)) &&
                              (treatment->words == Treatment::Words::exact || treatment->is_row);
    if (Loop* const loop = is_own_total ? loop_of_same_total(update, facts_) : nullptr) {
      const auto [group, is_new] =
          groups_.try_emplace({loop, spelling_of(update.place)}, sums_.loop_sums.size());
      if (is_new) sums_.loop_sums.push_back({loop, *treatment});
      return sums_.loop_sums[group->second].updates.push_back(update);
    }
    for (const Step& step : update.steps)
      sums_.additions.push_back({step, *treatment, update.place});
    sums_.updates.emplace_back(update, *treatment);
  }

  const std::vector<gimple*>& statements_;
  Facts& facts_;
  std::vector<Chain> chains_;
  std::vector<Update> updates_;
  bool is_crowded_ = false;
  Chosen chosen_;
  std::set<tree> row_names_;
  std::set<const gimple*> finishing_;
  /// Totals with an update that branches. It needs their residual at each step, so no loop may
  /// keep their other terms for its end.
  std::set<hashval_t> stepwise_;
  std::map<std::pair<Loop*, hashval_t>, std::size_t>
      groups_;  ///< the updates of one total in one loop
  Sums sums_;
};

}  // namespace

Sums choose_sums(const std::vector<gimple*>& statements, Facts& facts) {
  return SumChooser(statements, facts).run();
}

}  // namespace redscope::plugin
