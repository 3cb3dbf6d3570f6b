#include "src/compiler/plugin/facts.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

const char* status_of(const Treatment& treatment) {
  using Needs = Treatment::Needs;
  if (treatment.needs != Needs::nothing && treatment.needs != Needs::fresh_total) return "merged";
  if (!treatment.rounds)
    return treatment.merges == Treatment::Merges::parts_of_threads ||
                   treatment.words == Treatment::Words::two
               ? "followed"
               : "merged";
  return treatment.words == Treatment::Words::exact ? "exact" : "two words";
}

}  // namespace

void Overwritten::note(const gimple* store, const Motions& motions) {
  tree place = place_of(store);
  const bool is_sweep = motions.of(place).loops() != 0 || AGGREGATE_TYPE_P(TREE_TYPE(place));
  for (const Loop* loop = loop_of(store);; loop = loop_around(loop)) {
    objects_[{object_of(place), loop}] |= is_sweep;
    places_.emplace(spelling_of(place), loop);
    if (loop == nullptr) return;
  }
}

bool Overwritten::has(tree place, const Motion& address, const Loop* loop) const {
  const auto found = objects_.find({object_of(place), loop});
  return found != objects_.end() &&
         (found->second || address.loops() != 0 || places_.contains({spelling_of(place), loop}));
}

bool is_small(Loop* loop) {
  constexpr int kMostRounds = 8;
  // Not from the size of an array that it goes through, since a rank's share may be small too.
  edge exit = single_exit(loop);
  tree_niter_desc length;
  return exit != nullptr && number_of_iterations_exit(loop, exit, &length, false) &&
         wi::leu_p(length.max, kMostRounds);
}

LoopSet large_loops(Loop* innermost) {
  LoopSet loops = 0;
  for (Loop* loop = innermost; loop != nullptr; loop = loop_around(loop))
    if (!is_small(loop)) loops |= only(loop);
  return loops;
}

gassign* element_loaded_for(tree term, const Motions& motions) {
  gassign* const load = load_of(term);
  if (load == nullptr || gimple_has_volatile_ops(load) || !is_plain_memory(place_of(load)))
    return nullptr;
  const Motion motion = motions.of(place_of(load));
  return motion.loops() != 0 || motion.fixed_indices != 0 || motion.is_by_thread ? load : nullptr;
}

bool is_from_others(tree term, const Treatment& treatment, const Motions& motions) {
  return treatment.merges == Treatment::Merges::all || element_loaded_for(term, motions) != nullptr;
}

bool is_across_buffers(tree term, const Loop* over, const Motions& motions) {
  const gassign* const load = element_loaded_for(term, motions);
  if (load == nullptr) return false;
  const LoopSet loops = motions.of(place_of(load)).counted;
  const auto stride = static_cast<std::size_t>(LinearAddress(place_of(load)).stride_in(over));
  return (loops & only(over)) != 0 && loops != only(over) &&
         stride != bytes_of(TREE_TYPE(place_of(load)));
}

const char* why_function_is_left_alone() {
  if (flag_rounding_math) return "-frounding-math says that the program chooses the rounding";
  if (flag_associative_math) return "the function turns fast math on for itself";
  if (cfun->can_throw_non_call_exceptions) return "-fnon-call-exceptions is on";
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || cfun->has_forced_label_in_static)
    return "the function uses setjmp, or a jump like it";
  return nullptr;
}

std::optional<Treatment> settle(Choice choice, const std::vector<Step>& steps,
                                const char* objection, Sums& sums) {
  gassign* const first = steps[0].statement;
  const auto has_any = [&](auto test) {
    return std::ranges::any_of(steps, test, &Step::statement);
  };
  if (has_any(is_included)) {
    if (!choice.treatment) choice = {"it is included", Treatment{}};
    choice.treatment->rounds = true;
    choice.treatment->gate = Treatment::Gate::open;
    choice.treatment->needs = Treatment::Needs::nothing;
    choice.treatment->merges = Treatment::Merges::all;
  }
  if (!is_float(TREE_TYPE(gimple_assign_lhs(first)))) objection = "it is neither float nor double";
  if (const char* const reason = why_function_is_left_alone()) objection = reason;
  if (has_any(is_excluded)) objection = "it is excluded";
  if (objection != nullptr) {
    // A reduction names its own line if it finds no sum, so only these need a word.
    if (choice.treatment && choice.treatment->is_ordered)
      sums.doubts.emplace_back(first, std::string("left alone: ") + objection);
    choice = {objection};
  }
  const std::string status = choice.treatment ? status_of(*choice.treatment) : "left alone";
  for (const Step& step : steps) add_to_list(step.statement, status + ": " + choice.what);
  return choice.treatment;
}

}  // namespace redscope::plugin
