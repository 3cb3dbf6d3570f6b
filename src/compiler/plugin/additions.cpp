#include "src/compiler/plugin/additions.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/flags.hpp"
#include "src/compiler/plugin/last_uses.hpp"
#include "src/compiler/plugin/operations.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using Needs = Treatment::Needs;

bool is_inline(const Treatment& treatment, const Sums& sums) {
  return (treatment.words == Treatment::Words::two || !treatment.rounds) &&
         sums.additions.size() <= kMostInline;
}

tree is_met(Needs needs, Total total, Total term) {
  switch (needs) {
    case Needs::fresh_total:
      return either(is_sum(total.residual),
                    is_zero(word_operation(LSHIFT_EXPR, bits_of(as_double(total.value)), 1)));
    case Needs::total_is_sum: return is_sum(total.residual);
    case Needs::fresh_total_and_sum:
      return both(is_met(Needs::fresh_total, total, term),
                  is_met(Needs::either_is_sum, total, term));
    case Needs::term_is_sum: return is_sum(term.residual);
    case Needs::either_is_sum: return either(is_sum(total.residual), is_sum(term.residual));
    default: return boolean_true_node;
  }
}

std::size_t how_for(const Treatment& treatment) {
  return (treatment.rounds ? compiled::kRounds : 0) |
         (treatment.words == Treatment::Words::exact ? compiled::kIsExact : 0);
}

void put_after_definition(tree value, gimple* statement, basic_block entry) {
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (SSA_NAME_IS_DEFAULT_DEF(value) || gimple_code(definition) == GIMPLE_PHI) {
    gimple_stmt_iterator at =
        gsi_after_labels(SSA_NAME_IS_DEFAULT_DEF(value) ? entry : gimple_bb(definition));
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
  } else if (stmt_ends_bb_p(definition)) {
    gimple_stmt_iterator at =
        gsi_after_labels(split_edge(find_fallthru_edge(gimple_bb(definition)->succs)));
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
  } else {
    gimple_stmt_iterator at = gsi_for_stmt(definition);
    gsi_insert_after(&at, statement, GSI_SAME_STMT);
  }
}

}  // namespace

bool is_always_inline(const Treatment& treatment, const Sums& sums) {
  return is_inline(treatment, sums) && treatment.words == Treatment::Words::two &&
         treatment.gate == Treatment::Gate::open && treatment.needs == Needs::nothing;
}

AdditionWriter::AdditionWriter(const Sums& sums, const Motions& motions, basic_block entry,
                               Editor& editor, Calls& calls, Carriers& carriers)
    : sums_(sums), motions_(motions), editor_(editor), calls_(calls), carriers_(carriers) {
  for (const auto& [value, gate] : sums.to_round) add_rounding(value, entry);
  std::vector<tree> running_values;
  for (const Addition& addition : sums.additions)
    if (addition.treatment.words == Treatment::Words::exact)
      running_values.push_back(addition.step.running());
  for (tree value : outliving(std::move(running_values)))
    put_after_definition(value, sharings_.emplace_back(gimple_build_nop(), value).first, entry);
  for (const Addition& addition : sums.additions) {
    tree result = addition.step.result();
    const std::vector<gimple*> users = users_of(result);
    if (users.size() == 1 && copied_by(users[0]) != nullptr &&
        bytes_of(TREE_TYPE(gimple_assign_lhs(users[0]))) < bytes_of(TREE_TYPE(result))) {
      result = narrowed_[addition.step.statement] = gimple_assign_lhs(users[0]);
    }
    residuals_.push_back(carriers_.define(result, addition.treatment));
  }
}

void AdditionWriter::add_rounding(tree value, basic_block entry) {
  tree rounded = make_ssa_name(TREE_TYPE(value));
  for (gimple* const user : users_of(value)) {
    ssa_op_iter operands;
    use_operand_p use = nullptr;
    FOR_EACH_PHI_OR_STMT_USE(use, user, operands, SSA_OP_USE) {
      if (USE_FROM_PTR(use) == value) SET_USE(use, rounded);
    }
  }
  gassign* const copy = gimple_build_assign(rounded, value);
  put_after_definition(value, copy, entry);
  roundings_.emplace_back(copy, carriers_.define(rounded, {}));
}

void AdditionWriter::write_rounding(gassign* copy, tree residual, Treatment::Gate gate) {
  tree value = gimple_assign_rhs1(copy);
  Code code(editor_, copy);
  const Total total =
      new_total(code, {value, carriers_.of(value, {kAnyScalar | kElement, kAnyScalar})});
  // A serial program has no reduction to skip, though a sum over an index array is rounded there
  // too.
  const bool is_ordered = carriers_.origins.has(value, {kOrdered, 0});
  code.often_if(
      both(is_sum(total.residual), is_open(is_ordered ? Treatment::Gate::open : gate, calls_)),
      [&] {
        tree how =
            size_constant(how_for(TREE_TYPE(value)) | compiled::kRounds | compiled::kIsExact);
        assign_total(code, total, call_add(code, total, no_term(), value, how));
      });
  code.assign(residual, total.residual);
  editor_.replace_later(copy, code.value(fold_convert(TREE_TYPE(value), total.value)));
  code.put_before(copy);
}

void AdditionWriter::write_sharing(gimple* place, tree value) {
  tree residual = carriers_.of(value, {kAnyScalar | kElement, kOwn | kCall});
  Code code(editor_, place);
  code.rarely_if(is_odd(residual), [&] { code.call(routines::kShare, {residual}); });
  code.put_before(place);
}

void AdditionWriter::write(const Addition& addition, tree residual) {
  const Step& step = addition.step;
  Treatment treatment = addition.treatment;
  const Total running{step.running(), treatment.needs == Needs::term_is_sum
                                          ? carriers_.of_start(step.running(), addition.destination)
                                          : carriers_.of_total(step, addition.destination,
                                                               is_inline(treatment, sums_),
                                                               is_always_inline(treatment, sums_))};
  const Total term{step.term(), treatment.needs == Needs::term_is_sum
                                    ? carriers_.of(step.term(), {kRow, 0})
                                    : carriers_.of_term(step.term(), step.statement, treatment)};
  // A function may finish a row that its caller has begun.
  if (!sums_.running_names.contains(step.result()) &&
      carriers_.origins.has(step.term(), {kOrdered, 0})) {
    treatment.rounds = true;
    treatment.gate = Treatment::Gate::open;
  }
  const bool may_merge = !treatment.rounds && treatment.words == Treatment::Words::exact &&
                         is_from_others(step.term(), treatment, motions_);
  const auto narrowed = narrowed_.find(step.statement);
  tree type = TREE_TYPE(narrowed != narrowed_.end() ? narrowed->second : step.result());
  std::size_t how =
      how_for(type) | how_for(treatment) | (step.subtracts() ? compiled::kSubtracts : 0);
  // Only a row can be taken from something else.
  const bool is_reversed = step.subtracts() && step.running_operand == 2;
  const Total x = is_reversed ? term : running;
  const Total y = is_reversed ? running : term;
  // An inline load leaves the residual in its entry too, unknown to the runtime.
  if (treatment.words == Treatment::Words::exact && load_of(step.running()) == nullptr)
    how |= compiled::kGoesOn;

  Code code(editor_, step.statement);
  tree plain =
      code.value(fold_convert(type, fold_build2(gimple_assign_rhs_code(step.statement),
                                                TREE_TYPE(step.result()), x.value, y.value)));
  const Total total = new_total(code, {plain, no_residual()});
  code.often_if(both(is_open(treatment.gate, calls_), is_met(treatment.needs, running, term)), [&] {
    if (may_merge) {
      tree rounds = word_operation(MULT_EXPR, is_sum(term.residual), compiled::kRounds);
      assign_total(code, total,
                   call_add(code, x, y, plain, word_operation(BIT_IOR_EXPR, rounds, how)));
    } else if (is_inline(treatment, sums_)) {
      assign_total(code, total, add_two_words(code, x, y, plain, how));
    } else {
      assign_total(code, total, call_add(code, x, y, plain, size_constant(how)));
    }
  });
  code.assign(residual, total.residual);
  editor_.replace_later(step.statement, code.value(fold_convert(
                                            TREE_TYPE(step.result()),
                                            treatment.rounds || may_merge ? total.value : plain)));
  code.put_before(step.statement);
}

void AdditionWriter::write_atomic(const Update& update, const Treatment& treatment) {
  Code code(editor_, update.store);
  for (const Step& step : update.steps) {
    const std::size_t how = how_for(TREE_TYPE(update.place)) | how_for(treatment) |
                            (step.subtracts() ? compiled::kSubtracts : 0);
    code.call(routines::kAddAtomically,
              {address_of(update.place), step.term(),
               carriers_.of_term(step.term(), step.statement, treatment), size_constant(how)});
  }
  // The swap has succeeded. By its kind it says so, or gives the bits that it expected, or both.
  tree outcome = gimple_call_lhs(update.store);
  tree type = TREE_TYPE(outcome);
  tree expected = gimple_call_arg(update.store, 1);
  gimple_call_set_lhs(update.store, nullptr);
  if (TREE_CODE(type) == COMPLEX_TYPE) {
    code.assign(outcome, build2(COMPLEX_EXPR, type, expected, build_one_cst(TREE_TYPE(type))));
  } else {
    code.assign(outcome, TREE_CODE(type) == BOOLEAN_TYPE ? boolean_true_node : expected);
  }
  code.put_before(update.store);
  remove_statement(update.store);
}

bool AdditionWriter::write_tally(const Update& update, const Treatment& treatment) {
  const Step& step = update.steps[0];
  gassign* const load = load_of(step.running());
  tree stored = gimple_assign_rhs1(update.store);
  if (treatment.rounds || treatment.words != Treatment::Words::exact || update.steps.size() > 1 ||
      update.branches || element_loaded_for(step.term(), motions_) != nullptr || load == nullptr ||
      !has_single_use(stored) || !has_single_use(step.result()) ||
      carriers_.origins.has(step.term(), {kOrdered, 0})) {
    return false;
  }
  tree residual = carriers_.of_term(step.term(), step.statement, treatment);
  const std::size_t how = how_for(TREE_TYPE(stored)) | how_for(treatment) | compiled::kGoesOn |
                          (step.subtracts() ? compiled::kSubtracts : 0);
  Code code(editor_, update.store);
  tree address = address_word(code, update.place);
  code.rarely_if(either(is_open(treatment.gate, calls_), may_have_residual(address)), [&] {
    code.call(routines::kTally,
              {address, step.running(), step.term(), residual, stored, size_constant(how),
               size_constant(mark_for(motions_.of(update.place), false))});
  });
  code.put_after(update.store);
  editor_.pin(load);
  editor_.pin(update.store);
  return true;
}

void AdditionWriter::write() {
  std::set<const gimple*> tallied;
  for (const auto& [update, treatment] : sums_.updates)
    if (write_tally(update, treatment)) tallied.insert(update.steps[0].statement);
  for (std::size_t i = 0; i < residuals_.size(); ++i) {
    const Addition& addition = sums_.additions[i];
    tallied.contains(addition.step.statement) ? release_ssa_name(residuals_[i])
                                              : write(addition, residuals_[i]);
  }
  for (std::size_t i = 0; i < roundings_.size(); ++i)
    write_rounding(roundings_[i].first, roundings_[i].second, sums_.to_round[i].second);
  for (const auto& [place, value] : sharings_) write_sharing(place, value);
  for (const auto& [update, treatment] : sums_.atomics) write_atomic(update, treatment);
}

}  // namespace redscope::plugin
