#include "src/compiler/plugin/carriers.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/operations.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A row keeps its residual through a factor of 1 or -1 only, as in y = alpha A x + beta y.
tree if_unit(tree factor, tree residual) {
  tree bits = bits_of(as_double(factor));
  tree is_unit = are_equal(word_operation(LSHIFT_EXPR, bits, 1),
                           size_constant(std::bit_cast<std::uint64_t>(1.0) << 1));
  return residual_if(is_unit, with_sign_of(factor, residual));
}

}  // namespace

tree Carriers::define(tree value, const Treatment& treatment) {
  origins.define(value, treatment);
  return residuals_[value] = make_ssa_name(double_type_node);
}

tree Carriers::of(tree value, Origins wanted) {
  if (!origins.has(value, wanted)) return no_residual();
  const auto [found, is_new] = residuals_.try_emplace(value, nullptr);
  if (!is_new) return found->second;
  tree residual = found->second = make_ssa_name(double_type_node);
  write_definition(value, residual, wanted);
  return residual;
}

tree Carriers::of_result(tree value, Origins wanted) {
  is_for_result_ = true;
  tree residual = of(value, wanted);
  is_for_result_ = false;
  return residual;
}

tree Carriers::after_load(gassign* load, tree value, const std::function<tree(Code&, tree)>& find) {
  Code code(editor_, load);
  tree residual = make_ssa_name(double_type_node);
  code.assign(residual, find(code, address_word(code, place_of(load))));
  code.put_after(SSA_NAME_DEF_STMT(value));
  editor_.pin(load);
  return residual;
}

void Carriers::write_definition(tree value, tree residual, Origins wanted) {
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (SSA_NAME_IS_DEFAULT_DEF(value)) return calls_.take_argument(value, residual);
  if (auto* const phi = dyn_cast<gphi*>(definition)) {
    gphi* const own = create_phi_node(residual, gimple_bb(phi));
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      add_phi_arg(own, of(gimple_phi_arg_def(phi, i), wanted), gimple_phi_arg_edge(phi, i),
                  UNKNOWN_LOCATION);
    return;
  }
  if (is_followed_operation(definition)) return write_operation(definition, residual, wanted);
  if (auto* const call = dyn_cast<gcall*>(definition))
    return calls_.take_result(call, residual, is_for_result_);

  Code code(editor_, definition);
  tree operand = gimple_assign_rhs1(definition);
  if (has_code(definition, NEGATE_EXPR)) {
    code.assign(residual, negated_residual(of(operand, wanted)));
  } else if (copied_by(definition) == nullptr) {
    gassign* const load = load_of(value);
    code.assign(residual, find_residual(code, address_word(code, place_of(load)), value));
    editor_.pin(load);
  } else if (bytes_of(TREE_TYPE(value)) >= bytes_of(TREE_TYPE(operand))) {
    code.assign(residual, of(operand, wanted));
  } else {
    tree narrowed = code.variable(of(operand, wanted));
    code.rarely_if(is_sum(narrowed), [&] {
      tree how = size_constant(compiled::kOfFloats | compiled::kIsExact);
      code.assign(narrowed, call_add(code, {operand, narrowed}, no_term(), value, how).residual);
    });
    code.assign(residual, narrowed);
  }
  code.put_after(definition);
}

void Carriers::write_operation(gimple* statement, tree residual, Origins wanted) {
  tree value = gimple_get_lhs(statement);
  Code code(editor_, statement);
  const std::vector<tree> operands = operands_of(statement);
  if (origins.has(value, {kRow, 0})) {
    tree row = origins.has(operands[0], {kRow, 0}) && is_scaling(statement, operands[0], motions_)
                   ? operands[0]
                   : operands[1];
    code.assign(residual, if_unit(other_operand(statement, row), of(row, {kRow, 0})));
    return code.put_after(statement);
  }
  std::vector<tree> arguments;
  tree has_sum = boolean_false_node;
  for (tree operand : operands) {
    const unsigned passed = origins.passes(operand, statement) ? wanted.computed : 0;
    arguments.insert(arguments.end(), {operand, of(operand, {passed & ~kRow, passed})});
    has_sum = either(has_sum, is_sum(arguments.back()));
  }
  if (has_code(statement, RDIV_EXPR)) arguments.pop_back();
  const std::size_t sign = has_code(statement, MINUS_EXPR) ? compiled::kSubtracts : 0;
  arguments.insert(arguments.end(),
                   {value, size_constant(how_for(TREE_TYPE(value)) | sign | compiled::kIsExact)});
  const Routine& routine = is_addition(statement)           ? routines::kAdd
                           : has_code(statement, MULT_EXPR) ? routines::kMultiply
                           : has_code(statement, RDIV_EXPR) ? routines::kDivide
                                                            : routines::kRoot;
  tree result = code.variable(no_residual());
  code.rarely_if(has_sum,
                 [&] { code.assign(result, call_for_total(code, routine, arguments).residual); });
  code.assign(residual, result);
  code.put_after(statement);
}

tree Carriers::of_term(tree term, const gimple* addition, const Treatment& treatment) {
  using Merges = Treatment::Merges;
  const auto where = [&] { return string_constant(source_of(addition)); };
  if (gassign* const load = element_loaded_for(term, motions_)) {
    if (is_private(place_of(load)) ||
        (treatment.words == Treatment::Words::two && origins.is_work_array(place_of(load))) ||
        (treatment.is_row && treatment.merges != Merges::all))
      return no_residual();
    tree loaded = original_of(term);
    return after_load(load, loaded, [&](Code& code, tree address) {
      // The runtime must know of a wide residual's second copy.
      if (treatment.merges == Merges::all && treatment.words == Treatment::Words::exact)
        return find_residual(code, address, loaded);
      if (treatment.merges == Merges::all) return find_usual_residual(code, address, loaded);
      tree residual = code.variable(no_residual());
      code.rarely_if(may_have_residual(address), [&] {
        tree of_buffers = size_constant(treatment.merges == Merges::buffers ? 1 : 0);
        code.assign(residual, code.call(routines::kFindPart,
                                        {address, loaded, size_of(loaded), of_buffers, where()}));
      });
      return residual;
    });
  }
  if (treatment.merges == Merges::all) return of(term, {kAnyScalar, kOwn | kCall});
  const unsigned merged = origins.unseen(term);
  if (merged != 0) return of(term, {merged, merged & (kOwn | kCall)});
  if (treatment.words == Treatment::Words::exact && origins.has(term, {kSum | kCall, 0})) {
    tree amount = word_operation(LSHIFT_EXPR, bits_of(of(term, {kSum | kCall, 0})), 1);
    Code code(editor_, addition);
    code.rarely_if(is_not_zero(amount), [&] {
      code.call(routines::kDoubt,
                {where(), string_constant("its term is a sum that the program also reads"),
                 size_constant(1)});
    });
    code.put_before(const_cast<gimple*>(addition));
  }
  return no_residual();
}

tree Carriers::of_start(tree value, tree destination) {
  gassign* const operation = assignment_of(original_of(value));
  if (has_code(operation, MULT_EXPR) || has_code(operation, NEGATE_EXPR)) {
    for (unsigned side = 1; side < gimple_num_ops(operation); ++side) {
      tree operand = gimple_op(operation, side);
      const bool is_negation = has_code(operation, NEGATE_EXPR);
      if (element_loaded_for(operand, motions_) == nullptr ||
          (!is_negation && !is_scaling(operation, operand, motions_)))
        continue;
      tree inner = of_start(operand, destination);
      if (real_zerop(inner)) continue;
      Code code(editor_, operation);
      tree residual = code.value(is_negation ? negated_residual(inner)
                                             : if_unit(other_operand(operation, operand), inner));
      code.put_after(operation);
      return residual;
    }
  }
  gassign* const load = element_loaded_for(value, motions_);
  if (load == nullptr) return of(value, {kAnyScalar, kOwn | kCall});
  if (destination == nullptr || is_private(place_of(load))) return no_residual();
  const bool is_same = spelling_of(destination) == spelling_of(place_of(load));
  tree target = is_same ? nullptr : address_before(destination, load);
  if (!is_same && target == nullptr) return no_residual();
  tree loaded = original_of(value);
  return after_load(load, loaded, [&](Code& code, tree address) {
    tree residual = code.variable(no_residual());
    code.often_if(is_same ? boolean_true_node : are_equal(target, address),
                  [&] { code.assign(residual, find_usual_residual(code, address, loaded)); });
    return residual;
  });
}

tree Carriers::of_total(const Step& step, tree place, bool is_inline, bool is_always_stored) {
  tree value = step.running();
  gassign* const load = load_of(value);
  tree loaded = original_of(value);
  // The optimiser has replaced the load by what an inner loop stored.
  tree address = load == nullptr && place != nullptr && !origins.has(value, {kOwn, 0})
                     ? address_before(place, step.statement)
                     : nullptr;
  if (address != nullptr) {
    Code code(editor_, step.statement);
    tree residual = code.value(find_residual(code, code.value(as_integer(address)), loaded));
    code.put_before(step.statement);
    return residual;
  }
  // A total that the program computes with is finished, and its next sum starts from the bare
  // value.
  if (load != nullptr && origins.is_read(loaded)) {
    if (is_always_stored)
      after_load(load, loaded,
                 [&](Code& code, tree at) { return load_residual(code, at, loaded, true); });
    return no_residual();
  }
  if (load == nullptr || !is_inline) return of(value, {kAnyScalar | kElement, kOwn | kCall});
  return after_load(load, loaded, [&](Code& code, tree address) {
    return is_always_stored ? load_residual(code, address, loaded, true)
                            : find_usual_residual(code, address, loaded);
  });
}

}  // namespace redscope::plugin
