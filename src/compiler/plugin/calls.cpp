#include "src/compiler/plugin/calls.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/library_calls.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// The functions of this file that are done, by their numbers. GCC takes callees first.
std::set<unsigned> give_none;
std::set<unsigned> take_none;

bool is_among(const std::set<unsigned>& functions, const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return callee != nullptr && functions.contains(DECL_UID(callee)) &&
         (DECL_COMDAT(callee) || decl_binds_to_current_def_p(callee));
}

tree callee_of(const gcall* call) {
  tree callee = gimple_call_fn(call);
  return as_integer(TREE_CODE(callee) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(callee) : callee);
}

tree own_address() { return as_integer(build_fold_addr_expr(cfun->decl)); }

tree has_given() { return are_equal(wants_from_variable(), size_constant(compiled::kGiven)); }

}  // namespace

bool may_give_residual(gcall* call) {
  if (!is_real_call(call)) return false;
  tree type = gimple_call_return_type(call);
  return contains_float(type) && (is_float(type) || AGGREGATE_TYPE_P(type)) &&
         !TREE_ADDRESSABLE(type) && !gimple_call_must_tail_p(call) &&
         (gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE)) == 0 &&
         (!stmt_ends_bb_p(call) || find_fallthru_edge(gimple_bb(call)->succs) != nullptr) &&
         !is_among(give_none, call);
}

bool may_take_residuals(gcall* call) {
  return is_real_call(call) && !stdarg_p(gimple_call_fntype(call)) && !is_among(take_none, call);
}

tree Calls::is_wanted() {
  if (is_wanted_ != nullptr) return is_wanted_;
  Code code(editor_, nullptr);
  is_wanted_ = code.value(are_equal(wants_from_variable(), own_address()));
  code.put_first_in(entry_);
  return is_wanted_;
}

tree Calls::ask(gcall* call, bool is_for_result) {
  Code code(editor_, call);
  tree callee = code.value(callee_of(call));
  tree mask = is_for_result ? all_ones_if(is_wanted()) : flag_word(&compiled::Flags::is_parallel);
  code.assign(wants_from_variable(), word_operation(BIT_AND_EXPR, callee, mask));
  // GCC would move a call that it takes for pure away from our code around it.
  if ((gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) != 0) {
    tree hidden = word_operation(PLUS_EXPR, callee, layout_word(&compiled::Layout::zero));
    editor_.redirect_later(
        call, code.value(fold_convert(build_pointer_type(gimple_call_fntype(call)), hidden)));
  }
  code.put_before(call);
  return callee;
}

void Calls::take_result(gcall* call, tree residual, bool is_for_result) {
  tree callee = ask(call, is_for_result);
  Code code(editor_, call);
  tree taken = code.variable(no_residual());
  // Each rebuilt function with a name of BLAS's answers, so silence means a library.
  if (is_blas_call(call)) {
    code.often_if(are_equal(wants_from_variable(), callee),
                  [&] { code.assign(taken, blas_residual(code, call)); });
  }
  code.rarely_if(has_given(),
                 [&] { code.assign(taken, code.call(routines::kTake, {gimple_call_lhs(call)})); });
  code.assign(residual, taken);
  code.put_after(call);
}

void Calls::take_struct(gcall* call) {
  ask(call, false);
  tree result = gimple_call_lhs(call);
  Code code(editor_, call);
  code.rarely_if(has_given(), [&] {
    code.call(routines::kTakeStruct, {address_of(result), size_of(result)});
  });
  code.put_after(call);
}

void Calls::pass_arguments(gcall* call, const std::vector<tree>& residuals) {
  Code code(editor_, call);
  std::size_t floats = 0;
  for (unsigned i = 0; i < residuals.size() && floats < compiled::kMostPassed; ++i) {
    tree argument = gimple_call_arg(call, i);
    if (!is_float(TREE_TYPE(argument))) continue;
    code.rarely_if(is_sum(residuals[i]), [&] {
      code.call(routines::kPass, {callee_of(call), size_constant(floats), argument, residuals[i]});
    });
    ++floats;
  }
  code.put_before(call);
}

void Calls::give(greturn* exit, tree residual) {
  gives_ = true;
  tree value = gimple_return_retval(exit);
  Code code(editor_, exit);
  code.rarely_if(is_wanted(), [&] {
    residual != nullptr ? code.call(routines::kGive, {value, residual})
                        : code.call(routines::kGiveStruct, {address_of(value), size_of(value)});
  });
  code.put_before(exit);
}

void Calls::finish(const std::function<bool(tree)>& must_round) {
  struct Taken {
    tree parameter;
    std::size_t index;
    tree residual;
  };
  Code code(editor_, nullptr);
  std::vector<Taken> taken;
  std::size_t floats = 0;
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter != nullptr;
       parameter = DECL_CHAIN(parameter)) {
    tree type = TREE_TYPE(parameter);
    // A parameter in memory gets there with no store that we could see.
    const bool is_in_memory =
        TREE_ADDRESSABLE(parameter) && contains_float(type) && is_plain_memory(parameter);
    if (is_in_memory && !is_float(type)) {
      tree address = address_word(code, parameter);
      code.rarely_if(may_have_residuals(address, size_of(parameter)), [&] {
        code.call(routines::kForget,
                  {address, size_of(parameter), size_constant(1), size_constant(0)});
      });
    }
    if (!is_float(type)) continue;
    if (is_in_memory || arguments_.contains(parameter))
      taken.push_back({parameter, floats, code.variable(no_residual())});
    ++floats;
  }
  if (!gives_) give_none.insert(DECL_UID(cfun->decl));
  if (taken.empty()) take_none.insert(DECL_UID(cfun->decl));

  const auto value_of = [](tree parameter) {
    return is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : parameter;
  };
  code.rarely_if(
      taken.empty() ? boolean_false_node : are_equal(passes_to_variable(), own_address()), [&] {
        for (const auto& [parameter, index, residual] : taken) {
          if (index < compiled::kMostPassed)
            code.assign(residual, code.call(routines::kArgument,
                                            {size_constant(index), value_of(parameter)}));
        }
        code.assign(passes_to_variable(), size_constant(0));
      });
  for (const auto& [parameter, index, residual] : taken) {
    if (is_gimple_reg(parameter)) {
      code.assign(arguments_.at(parameter), residual);
      continue;
    }
    keep_residual(code, address_word(code, parameter), parameter, residual, compiled::kPlain);
    if (must_round(parameter))
      code.call(routines::kRound, {address_of(parameter), size_constant(1), size_constant(0)});
  }
  code.put_first_in(entry_);
}

}  // namespace redscope::plugin
