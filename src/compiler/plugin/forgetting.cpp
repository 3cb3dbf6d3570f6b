#include "src/compiler/plugin/forgetting.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// What a statement writes.
struct Written {
  tree address;
  tree bytes;
  bool is_aligned_scalar = false;
};

bool may_overwrite_shadow(tree place) {
  if (!is_plain_memory(place) && TREE_CODE(place) != TARGET_MEM_REF &&
      (bytes_of(TREE_TYPE(place)) == 0 || !contains_float(TREE_TYPE(place)) ||
       get_object_alignment(place) < BITS_PER_UNIT)) {
    return false;
  }
  tree base = get_base_address(place);
  if (base == nullptr || TREE_CODE(base) == SSA_NAME ||
      TYPE_ADDR_SPACE(TREE_TYPE(base)) != ADDR_SPACE_GENERIC) {
    return false;
  }
  if (DECL_P(base)) {
    if (!TREE_ADDRESSABLE(base) && (!is_global_var(base) || DECL_HARD_REGISTER(base))) return false;
    if (is_own_array(base)) return false;
    if (!AGGREGATE_TYPE_P(TREE_TYPE(base))) return contains_float(TREE_TYPE(base));
  }
  const alias_set_type set = get_alias_set(place);
  if (set != 0 && set == get_alias_set(term_type())) return false;
  if (contains_float(TREE_TYPE(place))) return true;
  if (POINTER_TYPE_P(TREE_TYPE(place)) && TREE_CODE(place) == COMPONENT_REF) return false;
  return alias_sets_conflict_p(set, get_alias_set(double_type_node)) ||
         alias_sets_conflict_p(set, get_alias_set(float_type_node));
}

std::optional<Written> written_by_builtin(gcall* call) {
  const auto argument = [&](unsigned i) { return gimple_call_arg(call, i); };
  if (gimple_call_internal_p(call)) {
    const internal_fn routine = gimple_call_internal_fn(call);
    if (routine == IFN_ATOMIC_COMPARE_EXCHANGE)
      return {{argument(0), size_constant(bytes_of(TREE_TYPE(argument(1))))}};
    const int value = internal_store_fn_p(routine) ? internal_fn_stored_value_index(routine) : -1;
    if (value < 0) return {};
    tree type = TREE_TYPE(argument(static_cast<unsigned>(value)));
    if (!contains_float(type)) return {};
    return {{argument(0), size_constant(bytes_of(type))}};
  }
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return {};
  tree result = gimple_call_lhs(call);
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMSET_CHK:
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMMOVE_CHK: return {{argument(0), argument(2)}};
    case BUILT_IN_BZERO: return {{argument(0), argument(1)}};
    case BUILT_IN_ATOMIC_COMPARE_EXCHANGE_4:
    case BUILT_IN_ATOMIC_STORE_4:
    case BUILT_IN_ATOMIC_EXCHANGE_4: return {{argument(0), size_constant(4)}};
    case BUILT_IN_ATOMIC_COMPARE_EXCHANGE_8:
    case BUILT_IN_ATOMIC_STORE_8:
    case BUILT_IN_ATOMIC_EXCHANGE_8: return {{argument(0), size_constant(8)}};
    case BUILT_IN_REALLOC:
      if (result != nullptr) return {{result, argument(1)}};
      return {};
    case BUILT_IN_CALLOC:
      if (result != nullptr)
        return {{result, fold_build2(MULT_EXPR, size_type_node, argument(0), argument(1))}};
      return {};
    default: return {};
  }
}

std::optional<Written> written_by(gimple* statement) {
  if (gimple_store_p(statement) && !gimple_clobber_p(statement)) {
    tree place = gimple_get_lhs(statement);
    tree type = TREE_TYPE(place);
    // A callee builds an object of such a class in place, with stores of its own.
    if ((is_gimple_call(statement) && TREE_ADDRESSABLE(type)) || !may_overwrite_shadow(place))
      return {};
    return {{address_of(place), size_constant(bytes_of(type)),
             !AGGREGATE_TYPE_P(type) && (is_float(type) || bytes_of(type) <= sizeof(float))}};
  }
  auto* const call = dyn_cast<gcall*>(statement);
  return call != nullptr && gimple_vdef(call) != nullptr ? written_by_builtin(call) : std::nullopt;
}

void forget_after(gimple* statement, const Written& written, Editor& editor) {
  if (stmt_ends_bb_p(statement) && find_fallthru_edge(gimple_bb(statement)->succs) == nullptr)
    return;
  Code code(editor, statement);
  tree address = code.value(written.address);
  tree may_have =
      tree_fits_uhwi_p(written.bytes)
          ? may_have_shadow(address, tree_to_uhwi(written.bytes), written.is_aligned_scalar)
          : boolean_true_node;
  code.rarely_if(may_have, [&] { code.call(routines::kForget, {address, written.bytes}); });
  code.put_after(statement);
}

/// Forgets before a loop all that one of its stores will write, which leaves the loop as it was.
class Hoister {
 public:
  explicit Hoister(Editor& editor) : editor_(editor) {}

  bool hoist(gimple* store, const Written& written) {
    Loop* const loop = loop_of(store);
    if (loop == nullptr || TREE_CODE(written.bytes) != INTEGER_CST) return false;
    // An element that a condition spares keeps its shadow.
    if (!dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(store))) return false;
    if (!rounds_.contains(loop)) rounds_[loop] = rounds_of(loop);
    const std::optional<Rounds>& rounds = rounds_[loop];
    affine_iv motion;
    if (!rounds || !motion_of(written.address, loop, motion)) return false;
    const bool comes_before_exit =
        !dominated_by_p(CDI_DOMINATORS, gimple_bb(store), rounds->exit->src) ||
        gimple_bb(store) == rounds->exit->src;
    tree count =
        fold_build2(PLUS_EXPR, size_type_node, rounds->latches, size_constant(comes_before_exit));
    Code code(editor_, store);
    code.call(routines::kForgetStrided, {motion.base, motion.step, count, written.bytes});
    code.put_on(loop_preheader_edge(loop));
    return true;
  }

 private:
  struct Rounds {
    edge exit;
    tree latches;
  };

  /// Nothing if the loop may look for a shadow or keep one, or if its length is not known before.
  static std::optional<Rounds> rounds_of(Loop* loop) {
    const auto sees_shadows = [](const gimple* statement) {
      return is_real_call(statement) && !calls(statement, routines::kFlush);
    };
    edge exit = single_exit(loop);
    tree_niter_desc length;
    if (exit == nullptr || std::ranges::any_of(statements_of(loop), sees_shadows) ||
        !number_of_iterations_exit_assumptions(loop, exit, &length, nullptr)) {
      return {};
    }
    // With !=, the assumption is only that the loop ends.
    if (!integer_onep(length.assumptions) && length.cmp != NE_EXPR) return {};
    tree latches = fold_build3(COND_EXPR, size_type_node, length.may_be_zero, size_constant(0),
                               fold_convert(size_type_node, length.niter));
    return {{exit, rewrite_to_non_trapping_overflow(latches)}};
  }

  /// The address as base + step * round.
  static bool motion_of(tree address, Loop* loop, affine_iv& motion) {
    aff_tree parts;
    tree_to_aff_combination(fold_convert(sizetype, address), sizetype, &parts);
    if (parts.rest != nullptr) return false;
    motion.base = wide_int_to_tree(sizetype, parts.offset);
    motion.step = size_zero_node;
    for (unsigned i = 0; i < parts.n; ++i) {
      tree part = parts.elts[i].val;
      STRIP_NOPS(part);
      affine_iv own{part, size_zero_node, false};
      if (TREE_CODE(part) == SSA_NAME) {
        if (TYPE_PRECISION(TREE_TYPE(part)) != TYPE_PRECISION(sizetype) ||
            !simple_iv(loop, loop, part, &own, true)) {
          return false;
        }
      } else if (!is_gimple_min_invariant(part) && !is_gimple_invariant_address(part)) {
        return false;
      }
      tree factor = wide_int_to_tree(sizetype, parts.elts[i].coef);
      for (auto [total, addend] : {std::pair{&motion.base, own.base}, {&motion.step, own.step}})
        *total = fold_build2(
            PLUS_EXPR, sizetype, *total,
            fold_build2(MULT_EXPR, sizetype, factor,
                        fold_convert(sizetype, rewrite_to_non_trapping_overflow(addend))));
    }
    return true;
  }

  Editor& editor_;
  std::map<const Loop*, std::optional<Rounds>> rounds_;
};

}  // namespace

unsigned forget_at_stores(function* body) {
  std::vector<std::pair<gimple*, Written>> stores;
  for (gimple* const statement : statements_of(body))
    if (const std::optional<Written> written = written_by(statement))
      stores.emplace_back(statement, *written);
  if (stores.empty()) return 0;

  Editor editor;
  const bool hoists = optimize > 0 && number_of_loops(body) > 1;
  if (hoists) {
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    Hoister hoister(editor);
    std::erase_if(stores,
                  [&](const auto& store) { return hoister.hoist(store.first, store.second); });
    scev_finalize();
    free_numbers_of_iterations_estimates(body);
    loop_optimizer_finalize();
  }
  for (const auto& [statement, written] : stores) forget_after(statement, written, editor);
  editor.finish();
  for (gimple* const statement : statements_of(body)) {  // one may no longer be last
    auto* const call = dyn_cast<gcall*>(statement);
    if (call != nullptr && written_by(call)) gimple_call_set_tail(call, false);
  }
  return TODO_update_ssa | TODO_cleanup_cfg;
}

}  // namespace redscope::plugin
