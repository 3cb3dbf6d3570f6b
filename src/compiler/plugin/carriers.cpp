#include "src/compiler/plugin/carriers.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/operations.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

bool is_root(const gimple* statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_SQRT) ||
         gimple_call_builtin_p(statement, BUILT_IN_SQRTF) ||
         gimple_call_internal_p(statement, IFN_SQRT);
}

tree float_result_of(const gimple* statement) {
  tree name = gimple_get_lhs(statement);
  return name != nullptr && TREE_CODE(name) == SSA_NAME && is_float(TREE_TYPE(name)) &&
                 !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)
             ? name
             : nullptr;
}

std::vector<tree> operands_of(const gimple* operation) {
  if (is_root(operation)) return {gimple_call_arg(operation, 0)};
  return {gimple_assign_rhs1(operation), gimple_assign_rhs2(operation)};
}

/// A divisor is no part of a sum, and nor is a coefficient that was computed before the loop.
bool may_be_part(tree operand, const gimple* operation) {
  if (has_code(operation, RDIV_EXPR) && gimple_assign_rhs2(operation) == operand) return false;
  return loop_of(operation) == nullptr ||
         (TREE_CODE(operand) == SSA_NAME &&
          is_inside(SSA_NAME_DEF_STMT(operand), loop_of(operation)));
}

/// A row keeps its residual through a factor of 1 or -1 only, as in y = alpha A x + beta y.
tree if_unit(tree factor, tree residual) {
  tree bits = bits_of(as_double(factor));
  tree is_unit = are_equal(word_operation(LSHIFT_EXPR, bits, 1),
                           size_constant(std::bit_cast<std::uint64_t>(1.0) << 1));
  return residual_if(is_unit, with_sign_of(factor, residual));
}

tree other_operand(const gimple* operation, tree value) {
  return gimple_op(operation, gimple_assign_rhs1(operation) == value ? 2 : 1);
}

}  // namespace

bool is_followed_operation(const gimple* statement) {
  return float_result_of(statement) != nullptr &&
         (is_addition(statement) || has_code(statement, MULT_EXPR) ||
          has_code(statement, RDIV_EXPR) || is_root(statement));
}

bool is_scaling(const gimple* statement, tree value, const Motions& motions) {
  if (!has_code(statement, MULT_EXPR)) return false;
  tree factor = other_operand(statement, value);
  return factor != value && (motions.of(factor).loops() & only(loop_of(statement))) == 0;
}

bool Carriers::Reach::operator==(const Reach& other) const {
  return origins.copied == other.origins.copied && origins.computed == other.origins.computed &&
         merged == other.merged;
}

void Carriers::Reach::join(const Reach& other) {
  origins.copied |= other.origins.copied;
  origins.computed |= other.origins.computed;
  merged |= other.merged;
  operations = std::max(operations, other.operations);
}

tree Carriers::define(tree value, const Treatment& treatment) {
  const unsigned origin = treatment.is_row ? kRow : treatment.is_ordered ? kOrdered : kSum;
  own_.insert(value);
  reach_[value] = {{origin, 0}, origin};
  return residuals_[value] = make_ssa_name(double_type_node);
}

Carriers::Reach Carriers::reach_of(tree value) const {
  const auto found = reach_.find(value);
  return found != reach_.end() ? found->second : Reach{};
}

unsigned Carriers::origin_of_load(const gimple* load) const {
  tree place = place_of(load);
  if (gimple_has_volatile_ops(load) || !is_plain_memory(place)) return 0;
  if (!may_have_sums(place)) return 0;
  tree variable = variable_of(place);
  if (variable != nullptr && TREE_READONLY(variable) && is_global_var(variable)) return 0;
  if (element_loaded_for(gimple_assign_lhs(load), motions_) != nullptr) return kElement;
  // A callee or a team of threads may have left its result in a local variable.
  const bool is_result =
      variable != nullptr && !is_global_var(variable) && loop_of(load) == nullptr;
  return is_result ? kScalar | kCall : unsigned{kScalar};
}

Carriers::Reach Carriers::reach_from(gimple* statement) const {
  tree name = gimple_get_lhs(statement);
  Reach reach;
  if (auto* const phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      Reach part = reach_of(gimple_phi_arg_def(phi, i));
      const bool is_next_round =
          loop_of(phi) != nullptr && gimple_phi_arg_edge(phi, i)->src == loop_of(phi)->latch;
      if (is_next_round) part = {{part.origins.copied & kOwn, 0}, part.merged & kOwn};
      reach.join(part);
    }
  } else if (tree copied = has_code(statement, NEGATE_EXPR) ? gimple_assign_rhs1(statement)
                                                            : copied_by(statement)) {
    reach = reach_of(copied);
  } else if (const gassign* const load = load_of(name)) {
    const unsigned origin = origin_of_load(load);
    reach = {{origin, 0}, origin & kScalar};
  } else if (is_gimple_call(statement) && may_give_residual(as_a<gcall*>(statement))) {
    // A function that calls itself gets back only what it has from elsewhere.
    if (gimple_call_fndecl(statement) != cfun->decl || has_sources_) reach = {{kCall, 0}, kCall};
  } else if (is_followed_operation(statement)) {
    for (tree operand : operands_of(statement)) {
      const Reach part = reach_of(operand);
      // (x + c) - c rounds x on purpose.
      if (part.operations == kMostOperations || !may_be_part(operand, statement) ||
          takes_back(assignment_of(original_of(operand)), statement))
        continue;
      const bool scales = is_scaling(statement, operand, motions_);
      const unsigned origins = part.origins.copied | part.origins.computed;
      reach.join({{scales ? part.origins.copied & kRow : 0, origins & ~(kRow | kElement)},
                  scales ? part.merged & (kOwn | kCall) : 0,
                  origins != 0 ? part.operations + 1 : 0});
    }
  }
  return reach;
}

void Carriers::find_origins(const std::vector<gimple*>& statements,
                            const std::set<tree>& running_names) {
  const auto set = [&](tree name, Reach reach) {
    if (!has_single_use(name) && !running_names.contains(name)) reach.merged = 0;
    if (reach == reach_of(name)) return false;
    reach_[name] = reach;
    return true;
  };
  for (tree name : own_) set(name, reach_of(name));
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter != nullptr;
       parameter = DECL_CHAIN(parameter)) {
    tree name = is_float(TREE_TYPE(parameter)) ? ssa_default_def(cfun, parameter) : nullptr;
    if (name != nullptr) set(name, {{kParameter, 0}, kParameter});
  }
  const auto is_other_operation = [&](gimple* user) {
    if (!is_followed_operation(user) || own_.contains(gimple_get_lhs(user))) return false;
    return std::ranges::none_of(users_of(gimple_get_lhs(user)), [&](gimple* next) {
      return copied_by(next) != nullptr && own_.contains(gimple_get_lhs(next));
    });
  };
  has_sources_ = !own_.empty() || !reach_.empty();
  for (gimple* const statement : statements) {
    tree loaded = float_result_of(statement);
    if (loaded != nullptr && is_load(statement) && origin_of_load(statement) == kElement &&
        std::ranges::any_of(users_of(loaded), is_other_operation))
      read_.insert(loaded);
    for (unsigned i = 0; is_opaque_call(statement) && i < gimple_call_num_args(statement); ++i) {
      tree argument = gimple_call_arg(statement, i);
      if (POINTER_TYPE_P(TREE_TYPE(argument))) with_sums_.insert(object_behind(argument)[0]);
    }
    tree stored = is_store(statement) ? gimple_assign_rhs1(statement) : nullptr;
    if (stored != nullptr && (own_.contains(stored) || own_.contains(original_of(stored)) ||
                              load_of(stored) != nullptr || !is_gimple_val(stored) ||
                              (TREE_CODE(stored) == SSA_NAME &&
                               gimple_code(SSA_NAME_DEF_STMT(stored)) != GIMPLE_ASSIGN)))
      with_sums_.insert(object_of(place_of(statement))[0]);
    has_sources_ |= is_gimple_call(statement) && gimple_call_fndecl(statement) != cfun->decl &&
                    may_give_residual(as_a<gcall*>(statement));
    tree result = is_gimple_call(statement) ? gimple_call_lhs(statement) : nullptr;
    if (result != nullptr && TREE_CODE(result) != SSA_NAME &&
        may_give_residual(as_a<gcall*>(statement)))
      filled_.insert(variable_of(result));
    if (tree source = block_copied_by(statement); source != nullptr && may_have_sums(source))
      filled_.insert(variable_of(place_of(statement)));
  }
  constexpr int kMostRounds = 8;  // each takes a sum round one more loop
  bool has_changed = true;
  for (int round = 0; has_changed && round < kMostRounds; ++round) {
    has_changed = false;
    for (gimple* const statement : statements) {
      tree name = float_result_of(statement);
      if (name != nullptr && !own_.contains(name)) has_changed |= set(name, reach_from(statement));
    }
  }
}

bool Carriers::may_have_sums(tree place) const {
  return !is_private(place) || filled_.contains(variable_of(place));
}

bool Carriers::is_work_array(tree place) const {
  constexpr std::size_t kMostBytes = 256;
  const Object object = object_of(place);
  return auto_var_in_fn_p(object[0], cfun->decl) && VAR_P(object[0]) &&
         bytes_of(TREE_TYPE(object[0])) <= kMostBytes && !with_sums_.contains(object[0]);
}

bool Carriers::has(tree value, Origins wanted) const {
  const Origins origins = reach_of(value).origins;
  return (origins.copied & wanted.copied) != 0 || (origins.computed & wanted.computed) != 0;
}

tree Carriers::of(tree value, Origins wanted) {
  if (!has(value, wanted)) return no_residual();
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
  if (has(value, {kRow, 0})) {
    tree row = has(operands[0], {kRow, 0}) && is_scaling(statement, operands[0], motions_)
                   ? operands[0]
                   : operands[1];
    code.assign(residual, if_unit(other_operand(statement, row), of(row, {kRow, 0})));
    return code.put_after(statement);
  }
  std::vector<tree> arguments;
  tree has_sum = boolean_false_node;
  for (tree operand : operands) {
    const unsigned origins =
        reach_of(operand).operations < kMostOperations && may_be_part(operand, statement)
            ? wanted.computed
            : 0;
    arguments.insert(arguments.end(), {operand, of(operand, {origins & ~kRow, origins})});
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
        (treatment.words == Treatment::Words::two && is_work_array(place_of(load))) ||
        (treatment.is_row && treatment.merges != Merges::all))
      return no_residual();
    tree loaded = original_of(term);
    return after_load(load, loaded, [&](Code& code, tree address) {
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
  const unsigned merged = reach_of(term).merged;
  if (merged != 0) return of(term, {merged, merged & (kOwn | kCall)});
  if (treatment.words == Treatment::Words::exact && has(term, {kSum | kCall, 0})) {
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
  tree address = load == nullptr && place != nullptr && !has(value, {kOwn, 0})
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
  if (load != nullptr && read_.contains(loaded)) {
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
