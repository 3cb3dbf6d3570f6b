#include "src/compiler/plugin/calls.hpp"

#include "src/compiler/plugin/loans.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/runtime/abi.hpp"

namespace redscope::plugin {
namespace {

bool is_builtin_that_writes_numbers(const gimple* call) {
  return std::ranges::any_of(
      std::array{BUILT_IN_SCANF, BUILT_IN_FSCANF, BUILT_IN_SSCANF, BUILT_IN_MODF, BUILT_IN_MODFF,
                 BUILT_IN_SINCOS, BUILT_IN_SINCOSF},
      [&](built_in_function builtin) { return gimple_call_builtin_p(call, builtin); });
}

/// The struct in which a function returns floats, unless the callee builds it in place.
tree returned_struct(tree value, const Carriers& carriers) {
  const bool is_struct = value != nullptr && AGGREGATE_TYPE_P(TREE_TYPE(value)) &&
                         !TREE_ADDRESSABLE(TREE_TYPE(value)) && contains_float(TREE_TYPE(value));
  return is_struct && carriers.may_hold(value) ? value : nullptr;
}

class CallWriter {
 public:
  CallWriter(const Carriers& carriers, Editor& editor, Shadows& shadows)
      : carriers_(carriers), editor_(editor), shadows_(shadows) {}

  /// The value and the shadow of each float argument.
  std::vector<std::pair<tree, tree>> arguments_of(gcall* call) {
    std::vector<std::pair<tree, tree>> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
      tree argument = gimple_call_arg(call, i);
      if (is_float(TREE_TYPE(argument)) && arguments.size() < compiled::kMostFloatArguments)
        arguments.emplace_back(argument, shadows_.of(argument));
    }
    return arguments;
  }

  void write_call(gcall* call) {
    const std::vector<Loan> loans = loans_of(call);
    tree result = gimple_call_lhs(call);
    tree result_shadow = result != nullptr ? shadows_.asked_for(result) : nullptr;
    tree result_struct = returned_struct(result, carriers_);
    const bool wants_result = result_shadow != nullptr || result_struct != nullptr;
    tree offers = wants_result ? boolean_true_node : boolean_false_node;
    for (const Loan& loan : loans) offers = either(offers, loan.may_have_shadows());
    const auto arguments = arguments_of(call);
    for (const auto& [value, shadow] : arguments) offers = either(offers, is_not_zero(shadow));
    if (integer_zerop(offers)) return;

    tree callee = gimple_call_fn(call);
    if (TREE_CODE(callee) == OBJ_TYPE_REF) callee = OBJ_TYPE_REF_EXPR(callee);
    tree target = new_variable(build_pointer_type(gimple_call_fntype(call)));
    const std::size_t bytes = result_struct != nullptr ? bytes_of(TREE_TYPE(result)) : 0;
    Code before(editor_, call);
    before.assign(target, callee);
    offers = before.value(offers);
    before.rarely_if(offers, [&] {
      tree key =
          wants_result ? shadows_.new_key(std::max<std::size_t>(bytes, 1)) : null_pointer_node;
      before.assign(target,
                    before.call(routines::kOffer, {record(), callee, key, size_constant(bytes)}));
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::pair<tree, tree> argument = arguments[i];
        before.rarely_if(is_not_zero(argument.second), [&] {
          before.call(routines::kPass,
                      {record(), size_constant(i), argument.first, argument.second});
        });
      }
    });
    before.put_before(call);
    gimple_call_set_nothrow(call, gimple_call_nothrow_p(call));
    gimple_call_set_fn(call, target);
    gimple_call_reset_alias_info(call);
    update_stmt(call);

    Code after(editor_, call);
    if (!loans.empty()) {
      after.rarely_if(offers, [&] {
        after.rarely_if(is_zero(word(compiled::kRecordClaimed)),
                        [&] { forget_lent(after, loans); });
      });
    }
    if (result_shadow != nullptr) after.assign(result_shadow, null_pointer_node);
    if (wants_result) {
      after.rarely_if(is_not_zero(word(compiled::kRecordResult)), [&] {
        if (result_struct != nullptr) {
          after.call(routines::kTakeStruct, {record(), address_of(result)});
        } else {
          after.assign(result_shadow, after.call(routines::kTake, {record(), result}));
        }
      });
    }
    after.put_after(call);
  }

  /// For a call that cannot be offered a record.
  void write_closed_call(gcall* call) {
    Code code(editor_, call);
    if (is_builtin_that_writes_numbers(call)) forget_lent(code, loans_of(call));
    if (tree shadow = is_real_call(call) ? shadows_.asked_for(gimple_call_lhs(call)) : nullptr)
      code.assign(shadow, null_pointer_node);
    code.put_before(call);
  }

  void write_return(greturn* statement) {
    tree value = gimple_return_retval(statement);
    if (value == nullptr) return;
    Code code(editor_, statement);
    if (returned_struct(value, carriers_) != nullptr) {
      const std::size_t bytes = bytes_of(TREE_TYPE(value));
      code.rarely_if(
          both(is_not_zero(claimed()), may_have_shadow(address_of(value), bytes, false)), [&] {
            code.call(routines::kGiveStruct, {claimed(), address_of(value), size_constant(bytes)});
          });
    } else if (tree shadow = shadows_.of(value); shadow != null_pointer_node) {
      code.rarely_if(both(is_not_zero(claimed()), is_not_zero(shadow)), [&] {
        code.call(routines::kGive, {claimed(), value, shadow});
      });
    }
    code.put_before(statement);
  }

  void write_entry() {
    edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    Code code(editor_, nullptr);
    std::size_t floats = 0;
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter != nullptr;
         parameter = DECL_CHAIN(parameter)) {
      if (may_be_loan(TREE_TYPE(parameter)) && may_be_called_unseen()) claimed();
      if (is_float(TREE_TYPE(parameter)) || TREE_ADDRESSABLE(parameter))
        write_parameter(code, parameter, floats);
      if (is_float(TREE_TYPE(parameter))) ++floats;
    }
    code.put_first_on(entry);
    if (claimed_ == nullptr) return;
    code.assign(claimed_, null_pointer_node);
    code.often_if(fold_build2(EQ_EXPR, boolean_type_node, callee_variable(),
                              fold_convert(ptr_type_node, build_fold_addr_expr(cfun->decl))),
                  [&] { code.assign(claimed_, code.call(routines::kClaim, {})); });
    code.put_first_on(entry);
  }

 private:
  static bool may_be_called_unseen() {
    return TREE_PUBLIC(cfun->decl) || cgraph_node::get(cfun->decl)->address_taken;
  }

  static void forget_lent(Code& code, const std::vector<Loan>& loans) {
    std::vector<tree> arguments{size_constant(loans.size())};
    for (const Loan& loan : loans)
      arguments.insert(arguments.end(), {loan.address, size_constant(loan.bytes)});
    code.call(routines::kForgetLent, arguments);
  }

  /// A parameter in memory gets there with no store that we could see.
  void write_parameter(Code& code, tree parameter, std::size_t index) {
    tree type = TREE_TYPE(parameter);
    const bool is_in_memory = !is_gimple_reg(parameter);
    tree value = is_in_memory ? parameter : ssa_default_def(cfun, parameter);
    if (is_in_memory && (!contains_float(type) || !carriers_.may_hold(parameter))) return;
    if (is_in_memory)
      code.rarely_if(may_have_shadow(address_of(parameter), bytes_of(type), false), [&] {
        code.call(routines::kForget, {address_of(parameter), size_constant(bytes_of(type))});
      });
    tree shadow = is_in_memory ? new_variable(ptr_type_node) : shadows_.asked_for(value);
    if (!is_float(type) || shadow == nullptr) return;
    code.assign(shadow, null_pointer_node);
    code.rarely_if(is_not_zero(claimed()), [&] {
      code.assign(shadow, code.call(routines::kArgument, {claimed(), size_constant(index), value}));
      if (is_in_memory) Shadows::keep(code, shadow, parameter);
    });
  }

  tree record() {
    if (record_ == nullptr) record_ = new_local_array(ptr_type_node, compiled::kRecordWords);
    return address_of(record_);
  }

  tree word(std::size_t index) { return element_of(record_, size_constant(index)); }

  /// The record that this function's caller offered it, or null.
  tree claimed() {
    if (claimed_ == nullptr) claimed_ = new_variable(ptr_type_node);
    return claimed_;
  }

  const Carriers& carriers_;
  Editor& editor_;
  Shadows& shadows_;
  tree record_ = nullptr;
  tree claimed_ = nullptr;
};

bool can_take_record(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return is_real_call(call) && !gimple_call_must_tail_p(call) &&
         (gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE)) == 0 &&
         (callee == nullptr || !DECL_IS_OPERATOR_DELETE_P(callee)) &&
         (!stmt_ends_bb_p(call) || find_fallthru_edge(gimple_bb(call)->succs) != nullptr);
}

}  // namespace

void write_calls(const std::vector<gimple*>& statements, const Carriers& carriers, Editor& editor,
                 Shadows& shadows) {
  CallWriter writer(carriers, editor, shadows);
  std::vector<gcall*> calls;
  for (gimple* const statement : statements) {
    if (auto* const exit = dyn_cast<greturn*>(statement)) writer.write_return(exit);
    if (auto* const call = dyn_cast<gcall*>(statement)) calls.push_back(call);
  }
  for (gcall* const call : calls)  // an argument may ask for an earlier call's result
    if (can_take_record(call)) writer.arguments_of(call);
  for (gcall* const call : calls)
    can_take_record(call) ? writer.write_call(call) : writer.write_closed_call(call);
  writer.write_entry();
}

}  // namespace redscope::plugin
