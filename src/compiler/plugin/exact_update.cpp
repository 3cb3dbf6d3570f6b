#include "src/compiler/plugin/exact_update.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/runtime/abi.hpp"

namespace redscope::plugin {
namespace {

tree new_site() {
  tree site = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("redscope_site"),
                         build_array_type_nelts(size_type_node, compiled::kSiteWords));
  SET_DECL_ASSEMBLER_NAME(site, DECL_NAME(site));
  TREE_STATIC(site) = TREE_ADDRESSABLE(site) = DECL_ARTIFICIAL(site) = DECL_IGNORED_P(site) = 1;
  varpool_node::finalize_decl(site);
  return site;
}

const char* description_of(Update::Kind kind) {
  switch (kind) {
    case Update::Kind::total: return "a total, as a reduction or another sum takes it";
    case Update::Kind::from_zero:
      return "a total that starts from zero, as a reduction or another sum takes it";
    default: return "a total that threads share";
  }
}

}  // namespace

ExactUpdate::ExactUpdate(const Update& update, Editor& editor, Shadows& shadows)
    : update_(update),
      editor_(editor),
      shadows_(shadows),
      bytes_(size_constant(bytes_of(TREE_TYPE(update.place)))) {
  if (!update.is_shared()) site_ = new_site();
  if (update.is_compact) return;
  for (const Step& step : update.steps)
    shadows.set(gimple_assign_lhs(step.statement), new_variable(ptr_type_node));
}

tree ExactUpdate::may_start(const Step& step) const {
  if (update_.is_shared()) return boolean_true_node;
  if (&step != update_.steps.data()) return boolean_false_node;
  tree has_room = fold_build2(LT_EXPR, boolean_type_node, element_of(site_, size_constant(0)),
                              size_constant(compiled::kMostTotalsPerSite));
  return update_.kind == Update::Kind::from_zero ? both(has_room, is_zero(step.running)) : has_room;
}

void ExactUpdate::count_start(Code& code, const Step& step) const {
  const std::string source = source_of(step.statement);
  // Where the store is not next, its address may not be known yet.
  tree total = update_.is_compact ? address_of(update_.place)
               : is_load(assignment_of(original_of(step.running)))
                   ? address_of(gimple_assign_rhs1(assignment_of(original_of(step.running))))
                   : null_pointer_node;
  code.call(routines::kCountStart,
            {address_of(site_), total,
             build_string_literal(static_cast<unsigned>(source.size() + 1), source.c_str())});
}

void ExactUpdate::write_shared(Code& code) {
  tree address = address_of(update_.place);
  for (const Step& step : update_.steps)
    code.call(routines::kAddAtomically,
              {address, bytes_, step.term, shadows_.of(step.term), size_constant(step.is_negated)});
  if (update_.kind != Update::Kind::atomic) return;
  tree outcome = gimple_call_lhs(update_.store);  // the bits that were there, and "swapped"
  tree part = TREE_TYPE(TREE_TYPE(outcome));
  gimple_call_set_lhs(update_.store, nullptr);
  code.assign(outcome, build2(COMPLEX_EXPR, TREE_TYPE(outcome), gimple_call_arg(update_.store, 1),
                              build_one_cst(part)));
}

void ExactUpdate::write_in_place(Code& code) {
  tree address = code.value(address_of(update_.place));
  tree starts = code.value(may_start(update_.steps[0]));
  tree is_exact = either(starts, may_have_shadow(address, sizeof(double), true));
  for (const Step& step : update_.steps)
    is_exact = either(is_exact, is_not_zero(shadows_.of(step.term)));
  is_exact = code.value(is_exact);
  code.often_if(is_zero(is_exact),
                [&] { code.assign(update_.place, gimple_assign_rhs1(update_.store)); });
  code.rarely_if(is_exact, [&] {
    for (const Step& step : update_.steps) {
      tree plain = &step == &update_.steps.back() ? gimple_assign_rhs1(update_.store)
                                                  : gimple_assign_lhs(step.statement);
      tree has_started = code.call(routines::kAddInPlace,
                                   {address, bytes_, plain, step.term, shadows_.of(step.term),
                                    size_constant(step.is_negated), starts});
      code.rarely_if(is_not_zero(has_started), [&] { count_start(code, step); });
    }
  });
}

void ExactUpdate::write_step(const Step& step) {
  tree shadow = shadows_.of(gimple_assign_lhs(step.statement));
  tree running = shadows_.of(step.running);
  tree term = shadows_.of(step.term);
  Code code(editor_, step.statement);
  tree has_shadow = code.value(either(is_not_zero(running), is_not_zero(term)));
  code.assign(shadow, null_pointer_node);
  code.often_if(either(has_shadow, may_start(step)), [&] {
    code.assign(shadow,
                code.call(routines::kAdd, {shadows_.new_key(), step.running, running, step.term,
                                           term, size_constant(step.is_negated)}));
    if (site_ != nullptr) code.rarely_if(is_zero(has_shadow), [&] { count_start(code, step); });
  });
  code.put_before(step.statement);
}

void ExactUpdate::write() {
  list_exact(update_.steps[0].statement, description_of(update_.kind));
  Code code(editor_, update_.store);
  if (update_.is_compact) {
    update_.is_shared() ? write_shared(code) : write_in_place(code);
    code.put_before(update_.store);
    return remove_statement(update_.store);
  }
  for (const Step& step : update_.steps) write_step(step);
  tree shadow = shadows_.of(gimple_assign_lhs(update_.steps.back().statement));
  if (update_.is_shared())
    code.assign(update_.place, code.call(routines::kRounded, {shadow, bytes_}));
  Shadows::keep(code, shadow, update_.place);
  code.put_after(update_.store);
}

}  // namespace redscope::plugin
