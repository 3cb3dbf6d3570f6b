#include "src/compiler/plugin/shadows.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

constexpr std::size_t kKeysPerArray = 32;

}  // namespace

std::set<tree> Shadows::values_set() const {
  std::set<tree> values;
  for (const auto& [value, shadow] : shadows_) values.insert(value);
  return values;
}

tree Shadows::asked_for(tree value) const {
  const auto found = shadows_.find(value);
  return found != shadows_.end() ? found->second : nullptr;
}

tree Shadows::new_key(std::size_t bytes) {
  if (bytes > 1) return address_of(new_local_array(double_type_node, bytes / sizeof(double) + 1));
  if (keys_used_ % kKeysPerArray == 0) keys_ = new_local_array(char_type_node, kKeysPerArray);
  return address_of(element_of(keys_, size_constant(keys_used_++ % kKeysPerArray)));
}

tree Shadows::of(tree value) {
  if (tree known = asked_for(value)) return known;
  if (!carriers_->may_carry(value)) return null_pointer_node;
  gimple* const definition = SSA_NAME_DEF_STMT(value);
  if (tree copied = copied_by(definition)) return of(copied);
  tree shadow = shadows_[value] = new_variable(ptr_type_node);
  if (auto* const phi = dyn_cast<gphi*>(definition)) {
    merge(shadow, phi);
  } else if (!SSA_NAME_IS_DEFAULT_DEF(value) && !is_real_call(definition)) {
    compute(shadow, definition);
  }
  return shadow;
}

void Shadows::find(Code& code, tree shadow, tree place) {
  const std::size_t bytes = bytes_of(TREE_TYPE(place));
  tree address = code.value(address_of(place));
  code.assign(shadow, null_pointer_node);
  code.rarely_if(may_have_shadow(address, bytes, true), [&] {
    code.assign(shadow, code.call(routines::kFind, {new_key(), address, size_constant(bytes)}));
  });
}

void Shadows::keep(Code& code, tree shadow, tree place) {
  code.rarely_if(is_not_zero(shadow), [&] {
    code.call(routines::kKeep,
              {address_of(place), size_constant(bytes_of(TREE_TYPE(place))), shadow});
  });
}

void Shadows::compute(tree shadow, gimple* definition) {
  Code code(editor_, definition);
  if (is_load(definition)) {
    find(code, shadow, gimple_assign_rhs1(definition));
    return code.put_before(definition);
  }
  tree square = rooted_by(definition);
  tree x = square != nullptr ? square : gimple_assign_rhs1(definition);
  tree y = square != nullptr || has_code(definition, NEGATE_EXPR)
               ? build_minus_one_cst(double_type_node)
               : gimple_assign_rhs2(definition);
  tree x_shadow = of(x);
  tree y_shadow = of(y);
  code.assign(shadow, null_pointer_node);
  code.rarely_if(either(is_not_zero(x_shadow), is_not_zero(y_shadow)), [&] {
    tree is_negated = size_constant(has_code(definition, MINUS_EXPR) ? 1 : 0);
    code.assign(shadow,
                square != nullptr
                    ? code.call(routines::kRoot, {new_key(), gimple_call_lhs(definition), x_shadow})
                : is_addition(definition)
                    ? code.call(routines::kAdd, {new_key(), x, x_shadow, y, y_shadow, is_negated})
                    : code.call(routines::kMultiply, {new_key(), x, x_shadow, y, y_shadow}));
  });
  square != nullptr ? code.put_after(definition) : code.put_before(definition);
}

/// An expression's storage is used again each time that it runs. So a shadow that goes round a loop
/// is copied, and twice, since two of a header's PHIs may swap their values.
void Shadows::merge(tree shadow, gphi* phi) {
  basic_block block = gimple_bb(phi);
  const bool is_header = bb_loop_header_p(block);
  tree arriving = is_header ? new_variable(ptr_type_node) : shadow;
  const auto write_copy = [&](Code& code, tree to, tree from) {
    code.assign(to, from);
    if (!is_header) return;
    code.rarely_if(is_not_zero(from), [&] {
      code.assign(to, code.call(routines::kHold, {new_key(), from}));
    });
  };
  for (edge way : block->preds) {
    Code code(editor_, phi);
    write_copy(code, arriving, of(PHI_ARG_DEF_FROM_EDGE(phi, way)));
    code.put_on(way);
  }
  if (!is_header) return;
  Code code(editor_, phi);
  write_copy(code, shadow, arriving);
  code.put_first_in(block);
}

}  // namespace redscope::plugin
