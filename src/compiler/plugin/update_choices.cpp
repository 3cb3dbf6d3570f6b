// Tells a scatter-add, a row and a total from the update of a field, by how addresses move.

#include "src/compiler/plugin/update_choices.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using Words = Treatment::Words;
using Gate = Treatment::Gate;
using Needs = Treatment::Needs;
using Merges = Treatment::Merges;

constexpr Treatment kScattered{
    .words = Words::two, .rounds = true, .merges = Merges::buffers, .is_ordered = true};

/// A chosen limit on the updates of one array that are compared with each other.
constexpr std::size_t kMostCompared = 64;
/// With more updates than this through bare pointers and outside any loop, a function fills in a
/// cell's scratch space, or is generated.
constexpr std::size_t kMostLooseTotals = 10;

Treatment with(Treatment treatment, Gate gate, Needs needs = Needs::nothing) {
  treatment.gate = gate;
  treatment.needs = needs;
  return treatment;
}

struct Subject {
  Subject(const Update& given, const Facts& facts)
      : update(given),
        object(object_of(given.place)),
        address(facts.motions.of(given.place)),
        large(large_loops(given.loop)) {
    for (const Step& step : update.steps) terms |= facts.motions.of(step.term());
    for (Loop* loop = update.loop;
         loop != nullptr && !facts.overwritten.has(update.place, address, loop);
         loop = loop_around(loop))
      repeats |= only(loop) & ~address.loops();
  }

  [[nodiscard]] bool has_member() const { return object.size() > 1 || DECL_P(object[0]); }
  [[nodiscard]] bool is_loose() const { return update.loop == nullptr && !has_member(); }

  const Update& update;
  Object object;
  Motion address;
  Motion terms;
  LoopSet large;
  LoopSet repeats = 0;  ///< the loops in whose rounds one total goes on growing
};

/// `x[i] += dt * v[i]` for each i of a list: an element that came twice would get the same term.
bool is_pointwise(const Subject& subject) {
  const Motion& address = subject.address;
  const Motion& terms = subject.terms;
  return terms.moving_indices != 0 && (terms.counted & ~address.counted) == 0 &&
         (terms.moving_indices & ~address.moving_indices) == 0;
}

/// Whether the program scales the result of the step, or takes it from something.
bool is_computed_with(const Step& step) {
  return std::ranges::any_of(users_of(step.result()), [&](const gimple* user) {
    return has_code(user, MULT_EXPR) ||
           (has_code(user, MINUS_EXPR) && gimple_assign_rhs2(user) == step.result());
  });
}

/// Whether the total is a variable of a formula, as in a rotation or a relaxation: a term comes
/// from it, or it is used halfway.
bool is_recurrence(const Update& update) {
  constexpr std::size_t kMostSeen = 48;  // which keeps compile time linear
  if (!update.branches &&
      std::any_of(update.steps.begin(), update.steps.end() - 1, is_computed_with))
    return true;
  std::vector<tree> values;
  for (const Step& step : update.steps) values.push_back(step.term());
  for (std::size_t i = 0; i < std::min(values.size(), kMostSeen); ++i) {
    const gassign* const definition = assignment_of(values[i]);
    if (definition == nullptr || !FLOAT_TYPE_P(TREE_TYPE(values[i]))) continue;
    if (is_load(definition) && same_place(place_of(definition), update.place)) return true;
    for (unsigned k = 1; k < gimple_num_ops(definition); ++k)
      values.push_back(gimple_op(definition, k));
  }
  return false;
}

/// `edge->left->flux += f`.
bool is_through_link(const Subject& subject, const Motions& motions) {
  tree base = get_base_address(subject.update.place);
  const gassign* const link = TREE_CODE(base) == MEM_REF ? load_of(TREE_OPERAND(base, 0)) : nullptr;
  return link != nullptr && TREE_CODE(place_of(link)) == COMPONENT_REF &&
         TREE_CODE(subject.update.place) == COMPONENT_REF &&
         (motions.of(place_of(link)).loops() & only(subject.update.loop)) != 0;
}

/// An element of a structured grid that neighbouring rounds of a loop both add to.
bool overlap(const Update& a, const Update& b) {
  const LinearAddress first(a.place);
  const LinearAddress second(b.place);
  return std::ranges::any_of(first.strides, [&](const auto& stride) {
    const auto is_equal = [&](const auto& other) {
      return other.first != stride.first && other.second == stride.second;
    };
    if (&a == &b) return std::ranges::any_of(first.strides, is_equal);
    return a.loop == b.loop && first.multiples == second.multiples &&
           second.offset - first.offset == stride.second;
  });
}

/// `f[i] += d; f[j] -= d` in a loop over j, or with `f[i]` after that loop.
bool are_pair(const Subject& i, const Subject& j) {
  for (Loop* inner = j.update.loop; inner != nullptr; inner = loop_around(inner)) {
    const Loop* const outer = loop_around(inner);
    if ((j.large & j.address.loops() & only(inner)) == 0 || outer == nullptr ||
        !is_inside(i.update.store, outer))
      continue;
    const bool is_beside = is_inside(i.update.store, inner) ? (i.address.loops() & only(inner)) == 0
                                                            : (i.large & with_inner(inner)) == 0;
    if (is_beside && (i.address.loops() & only(outer)) != 0) return true;
  }
  return false;
}

class UpdateChooser {
 public:
  UpdateChooser(const std::vector<Update>& updates, const Facts& facts) : facts_(facts) {
    subjects_.reserve(updates.size());
    for (const Update& update : updates) {
      const Subject& subject = subjects_.emplace_back(update, facts);
      std::vector<const Subject*>& same = by_object_[subject.object];
      if (same.size() < kMostCompared) same.push_back(&subject);
      loose_ += subject.is_loose() ? 1U : 0U;
    }
    for (const Subject& subject : subjects_) {
      const std::optional<Choice> choice = as_assembly(subject);
      if (!choice || is_recurrence(subject.update)) continue;
      const auto [known, is_new] = assembled_.try_emplace(subject.object, *choice);
      if (choice->treatment->gate == Gate::open) known->second = *choice;
    }
  }

  [[nodiscard]] std::vector<Choice> choices() const {
    std::vector<Choice> all;
    for (const Subject& subject : subjects_) all.push_back(choice_for(subject));
    return all;
  }

 private:
  /// Whether the array's elements get their terms in an order that the layout sets.
  [[nodiscard]] std::optional<Choice> as_assembly(const Subject& subject) const {
    const Motion& address = subject.address;
    const bool is_indirect = (address.gathered | address.binned) != 0 && !is_pointwise(subject);
    const bool is_lone =
        subject.large == 0 && (address.fixed_indices & subject.terms.fixed_indices) == 0;
    if (is_indirect || is_through_link(subject, facts_.motions) ||
        (is_lone && address.is_looked_up))
      return scatter_add();
    if ((subject.terms.gathered & subject.repeats) != 0 &&
        (address.loops() & only(subject.update.loop)) != 0)
      return {{"a sum over an index array", kScattered}};
    if (is_lone && address.fixed_indices != 0 && address.loops() == 0)
      return {{"a scatter-add, one term a call", with(kScattered, Gate::has_layouts)}};
    if (address.loops() == 0) return {};
    for (const Subject* const other : by_object_.at(subject.object)) {
      if (are_pair(*other, subject))
        return {{"a sum over pairs", with(kScattered, Gate::has_layouts)}};
      if (subject.large != 0 && overlap(subject.update, other->update))
        return {{"an assembly on a grid, if it starts from zero",
                 with(kScattered,
                      facts_.destinations.reduced.contains(subject.object) ? Gate::has_layouts
                                                                           : Gate::merges_arrays,
                      Needs::fresh_total)}};
    }
    return {};
  }

  /// Whether the term may be in a buffer that another function has had filled, or in a ghost cell.
  [[nodiscard]] bool may_be_received(tree term, const Subject& subject) const {
    const Destinations& destinations = facts_.destinations;
    return subject.address.loops() != 0 &&
           (destinations.awaits_messages || object_of(place_of(load_of(term))) == subject.object);
  }

  /// `a[i] += b[i]` may add two parts of one sum. Each is a sum only at run time.
  [[nodiscard]] std::optional<Choice> as_merge(const Subject& subject) const {
    const std::vector<Step>& steps = subject.update.steps;
    if (std::ranges::count(steps, nullptr, [](const Step& step) { return load_of(step.term()); }) >
        0)
      return {};
    tree term = steps[0].term();
    const Treatment treatment{.words = Words::two, .rounds = true, .merges = Merges::buffers};
    if (facts_.destinations.is_received(term) || facts_.destinations.joins_threads)
      return merge_from_others();
    if (may_be_received(term, subject))
      return {{merge_from_others().what,
               with(treatment, Gate::has_layouts, Needs::fresh_total_and_sum)}};
    if ((subject.address.loops() & only(subject.update.loop)) == 0) return {};
    for (Loop* loop = subject.update.loop; loop != nullptr; loop = loop_around(loop)) {
      if ((subject.address.loops() & only(loop)) != 0 ||
          !is_across_buffers(term, loop, facts_.motions))
        continue;
      return {{"it may add the parts of its sum from several buffers",
               with(treatment, Gate::has_scattered, Needs::fresh_total_and_sum)}};
    }
    return {{"it may go on with a scatter-add or a row",
             with(treatment, Gate::has_scattered, Needs::total_is_sum)}};
  }

  /// Whether the total is set afresh in each round of its loop, or by the same call, and gets no
  /// sums as terms.
  [[nodiscard]] bool is_scratch(const Subject& subject) const {
    Loop* loop = subject.update.loop;
    while (loop != nullptr && (subject.large & only(loop)) == 0) loop = loop_around(loop);
    const auto is_computed = [](const Step& step) {
      const gassign* const term = assignment_of(original_of(step.term()));
      return term != nullptr && !is_load(term);
    };
    return facts_.overwritten.has(subject.update.place, subject.address, loop) &&
           std::ranges::all_of(subject.update.steps, is_computed);
  }

  /// The place stays the same in the innermost large loop, or there is none.
  [[nodiscard]] Choice as_total(const Subject& subject) const {
    const Loop* const loop = loop_of_same_total(subject.update, facts_);
    const LoopSet moves = subject.address.loops();
    const bool is_reduced = facts_.destinations.reduced.contains(subject.object);
    if ((subject.terms.gathered & subject.repeats) != 0) {
      const bool is_row = moves != 0 && !is_reduced;
      return {is_row ? "a row of a sparse matrix" : "a sum over an index array",
              Treatment{.words = is_row ? Words::two : Words::exact,
                        .rounds = true,
                        .is_ordered = true,
                        .is_row = is_row}};
    }
    const bool is_in_parts = (moves & only(subject.update.loop)) != 0;
    Treatment treatment{.words = is_in_parts ? Words::two : Words::exact,
                        .rounds = facts_.destinations.must_round(subject.object) ||
                                  (is_reduced && loop != nullptr)};
    if (!treatment.rounds) treatment.gate = Gate::is_parallel;
    if (is_reduced || treatment.rounds) return {"a total that is reduced", treatment};
    if (loop != nullptr &&
        is_across_buffers(subject.update.steps[0].term(), subject.update.loop, facts_.motions))
      treatment.merges = Merges::buffers;
    if (std::popcount(moves & subject.large) > 1 && treatment.merges != Merges::buffers)
      return {"it makes one element of a matrix or a grid"};
    if (moves != 0 && (subject.large & ~moves) == 0)
      return {"it updates each element once in a sweep"};
    if (is_scratch(subject)) return {"it starts anew after a few terms"};
    if (subject.is_loose() && loose_ > kMostLooseTotals)
      return {"it is one of many in a short stretch of code"};
    if (is_private(subject.update.place) && (is_in_parts || subject.large == 0))
      return {"it stays within the function"};
    return {"a total", treatment};
  }

  [[nodiscard]] Choice choice_for(const Subject& subject) const {
    const Motion& address = subject.address;
    if (subject.update.sharing != Update::Sharing::none) {
      const bool is_element = address.loops() != 0 || address.is_looked_up;
      return {"a total that threads share",
              Treatment{.words = is_element ? Words::two : Words::exact,
                        .rounds = true,
                        .merges = Merges::all,
                        .is_ordered = true}};
    }
    const auto assembled = assembled_.find(subject.object);
    if ((assembled != assembled_.end() || as_assembly(subject)) && is_recurrence(subject.update))
      return {"the program computes with it as it grows"};
    if (assembled != assembled_.end() && (as_assembly(subject) || address.loops() != 0 ||
                                          address.fixed_indices != 0 || !subject.has_member()))
      return assembled->second;
    const LoopSet innermost_large = std::bit_floor(subject.large);
    const bool is_swept = (address.loops() & innermost_large) != 0;
    if (is_swept && address.is_by_thread && !subject.terms.is_by_thread)
      return {"a thread's own totals, if they start from zero",
              with(kScattered, Gate::has_layouts, Needs::fresh_total)};
    const bool rounds = facts_.destinations.must_round(subject.object);
    // A time loop has calls, and one over the rank's columns has none.
    const bool is_of_columns =
        rounds && facts_.call_free.around(subject.update.store) != nullptr &&
        (subject.repeats & with_inner(facts_.call_free.around(subject.update.store))) != 0;
    if (is_swept && (is_of_columns || facts_.destinations.reduced.contains(subject.object))) {
      return {"an array of totals that is reduced", Treatment{.words = Words::two,
                                                              .rounds = rounds,
                                                              .gate = Gate::is_parallel,
                                                              .merges = Merges::buffers}};
    }
    if (is_swept || loop_of_same_total(subject.update, facts_) == nullptr) {
      if (const std::optional<Choice> merge = as_merge(subject);
          merge && (is_swept || merge->treatment->gate == Gate::has_layouts))
        return *merge;
    }
    return is_swept ? Choice{"it updates each element once in a sweep"} : as_total(subject);
  }

  const Facts& facts_;
  std::vector<Subject> subjects_;
  std::map<Object, std::vector<const Subject*>> by_object_;
  std::map<Object, Choice> assembled_;
  std::size_t loose_ = 0;
};

}  // namespace

Choice scatter_add() { return {"a scatter-add", kScattered}; }

Choice merge_from_others() {
  return {"it may add a part of its sum from another rank or thread",
          Treatment{.words = Words::two,
                    .rounds = true,
                    .gate = Gate::has_layouts,
                    .needs = Needs::either_is_sum,
                    .merges = Merges::all}};
}

std::vector<Choice> choose_for_updates(const std::vector<Update>& updates, const Facts& facts) {
  return UpdateChooser(updates, facts).choices();
}

Loop* loop_of_same_total(const Update& update, const Facts& facts) {
  const LoopSet moves = facts.motions.of(update.place).loops();
  const Loop* limit = nullptr;
  for (Loop* loop = update.loop; loop != nullptr && (moves & only(loop)) == 0;
       loop = loop_around(loop)) {
    if (limit != nullptr &&
        facts.overwritten.has(update.place, facts.motions.of(update.place), loop))
      break;
    limit = loop;
  }
  return limit != nullptr ? facts.call_free.around(update.store, limit) : nullptr;
}

}  // namespace redscope::plugin
