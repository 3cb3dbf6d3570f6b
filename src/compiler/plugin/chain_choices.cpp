// Tells the sums whose order a layout can change from those of one cell, by their terms and by
// where their results go.

#include "src/compiler/plugin/chain_choices.hpp"

#include "src/compiler/plugin/chains.hpp"
#include "src/compiler/plugin/origins.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

// Chosen limits on a constant number of terms: a short vector's, and a 27-point stencil's.
constexpr std::size_t kMostVectorTerms = 8;
constexpr std::size_t kMostStencilTerms = 32;

class FateFinder {
 public:
  FateFinder(const Chosen& chosen, const Facts& facts) : chosen_(chosen), facts_(facts) {}

  void follow(tree name, int operations) {
    constexpr std::size_t kMostSeen = 256;  // which keeps compile time linear
    if (seen_.size() > kMostSeen || !seen_.insert(name).second) return;
    for (gimple* const user : users_of(name)) {
      const auto step = chosen_.find(user);
      if (step != chosen_.end() && step->second &&
          step->second->needs == Treatment::Needs::nothing) {
        note_term(*step->second);
      } else if (is_store(user)) {
        note_store(user);
      } else if (gimple_code(user) == GIMPLE_RETURN) {
        fate.is_returned = true;
      } else if (is_real_call(user)) {
        fate.is_passed_on = true;
      } else if (gimple_code(user) == GIMPLE_PHI || copied_by(user) != nullptr ||
                 has_code(user, NEGATE_EXPR)) {
        follow(gimple_get_lhs(user), operations);
      } else if (is_followed_operation(user) && operations < kMostOperations) {
        follow(gimple_get_lhs(user), operations + 1);
      }
    }
  }

  Fate fate;

 private:
  void note_term(const Treatment& total) {
    const bool is_array = total.words == Treatment::Words::two;
    fate.is_scattered |= is_array;
    fate.is_passed_on |= !is_array;
    fate.is_reduced |= !is_array && total.merges == Treatment::Merges::all;
  }

  void note_store(gimple* store) {
    tree place = place_of(store);
    const Object object = object_of(place);
    fate.is_reduced |=
        facts_.destinations.reduced.contains(object) || facts_.destinations.must_round(object);
    const LoopSet moves = facts_.motions.of(place).loops();
    if (moves == 0) {
      fate.is_passed_on = true;
    } else if (fate.element == nullptr && is_plain_memory(place)) {
      fate.element = place;
      fate.dimensions = std::popcount(moves & large_loops(loop_of(store)));
    }
  }

  const Chosen& chosen_;
  const Facts& facts_;
  std::set<tree> seen_;
};

/// The number of terms, if the compiler knows it; else a huge one.
std::size_t terms_in(const Chain& chain) {
  constexpr std::size_t kMany = 1 << 20;
  std::size_t terms = 0;
  for (const Step& step : chain.steps) {
    std::size_t repeats = 1;
    for (Loop* loop = loop_of(step.statement); loop != loop_around(chain.loop);
         loop = loop_around(loop))
      repeats = std::min(repeats * std::min(rounds_of(loop), kMany), kMany);
    terms += repeats;
  }
  return terms;
}

/// A term that a call or an inner loop has made, or that a thread may have left.
bool adds_part(const Step& step, const Facts& facts) {
  tree term = original_of(step.term());
  if (TREE_CODE(term) != SSA_NAME) return false;
  const gimple* const definition = SSA_NAME_DEF_STMT(term);
  if (is_real_call(definition) || gimple_code(definition) == GIMPLE_PHI) return true;
  return is_load(definition) &&
         (element_loaded_for(term, facts.motions) == nullptr || facts.destinations.starts_threads ||
          facts.destinations.joins_threads);
}

bool is_conditional(const Step& step) {
  return !dominated_by_p(CDI_DOMINATORS, loop_of(step.statement)->latch, gimple_bb(step.statement));
}

}  // namespace

Fate fate_of(const Chain& chain, const Chosen& chosen, const Facts& facts) {
  FateFinder finder(chosen, facts);
  for (tree result : results_of(chain)) finder.follow(result, 0);
  return finder.fate;
}

Choice choose_for_chain(const Chain& chain, const Fate& fate, const Facts& facts) {
  using Merges = Treatment::Merges;
  const auto has_step = [&](auto test) { return std::ranges::any_of(chain.steps, test); };
  const bool is_nested = loop_around(chain.loop) != nullptr;
  const bool is_gathered = has_step([&](const Step& step) {
    return (facts.motions.of(step.term()).gathered & with_inner(chain.loop)) != 0;
  });
  if (is_gathered && is_nested &&
      (fate.element != nullptr || !(fate.is_reduced || fate.is_returned))) {
    return {
        "a row of a sparse matrix",
        Treatment{
            .words = Treatment::Words::two, .rounds = true, .is_ordered = true, .is_row = true}};
  }
  Treatment treatment{.rounds = is_gathered || fate.is_reduced, .is_ordered = is_gathered};
  if (has_step([&](const Step& step) {
        return is_across_buffers(step.term(), chain.loop, facts.motions);
      }))
    treatment.merges = Merges::buffers;
  const auto loads_from = [&](const Step& step, const std::set<Object>& objects) {
    const gassign* const load = load_of(step.term());
    return load != nullptr && objects.contains(object_of(place_of(load)));
  };
  const Destinations& destinations = facts.destinations;
  const bool adds_others = has_step([&](const Step& step) {
    return destinations.is_received(step.term()) ||
           (destinations.joins_threads && load_of(step.term()) != nullptr);
  });
  if (adds_others ||
      has_step([&](const Step& step) { return loads_from(step, destinations.reduced); }))
    treatment.merges = Merges::all;
  if (adds_others && !treatment.rounds) {
    treatment.gate = Treatment::Gate::has_layouts;
    return {"it may add the parts of its sum from other ranks or threads", treatment};
  }
  if (is_gathered) return {"a sum over an index array", treatment};
  if (fate.is_reduced) return {"a sum that is reduced", treatment};

  const bool adds_parts = treatment.merges == Merges::all ||
                          has_step([&](const Step& step) { return adds_part(step, facts); });
  const std::size_t terms = terms_in(chain);
  if (terms <= kMostVectorTerms && !adds_parts)
    return {"it has a few terms, and always the same number"};
  treatment.gate = Treatment::Gate::is_parallel;
  if (fate.is_passed_on) return {"a loop's sum", treatment};
  if (fate.element != nullptr && terms <= kMostStencilTerms && !adds_parts)
    return {"it is a stencil"};
  if (fate.element != nullptr && fate.dimensions <= 1) return {"a loop's sum", treatment};
  if (fate.element != nullptr && treatment.merges == Merges::buffers) {
    treatment.gate = Treatment::Gate::has_scattered;
    return {"it may add the parts of its sum from several buffers", treatment};
  }
  if (fate.element != nullptr) return {"it makes one element of a matrix or a grid"};
  if (fate.is_scattered && (facts.has_pairs || has_step(is_conditional)))
    return {"a part of a scatter-add", Treatment{.words = Treatment::Words::two,
                                                 .rounds = true,
                                                 .gate = Treatment::Gate::has_layouts,
                                                 .is_ordered = true,
                                                 .is_row = true}};
  if (fate.is_scattered) return {"it makes one term of a scatter-add"};
  // Only at run time does it show whether an array holds the parts of threads.
  const bool adds_elements = has_step(
      [&](const Step& step) { return element_loaded_for(step.term(), facts.motions) != nullptr; });
  if (adds_elements && !is_nested &&
      (fate.is_returned || destinations.starts_threads || destinations.joins_threads))
    return {"a loop's sum", treatment};
  treatment.gate = Treatment::Gate::is_wanted;
  return fate.is_returned ? Choice{"a loop's sum", treatment}
                          : Choice{"it stays within the function"};
}

}  // namespace redscope::plugin
