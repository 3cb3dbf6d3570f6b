#include "src/compiler/plugin/entries.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using compiled::Entry;
using compiled::Layout;

bool is_double(tree type) { return bytes_of(type) == sizeof(double); }

tree masked(tree address) {
  return word_operation(BIT_AND_EXPR, address, layout_word(&Layout::mask));
}

tree block_of(tree address) {
  return word_operation(BIT_AND_EXPR, word_operation(RSHIFT_EXPR, address, compiled::kBlockShift),
                        layout_word(&Layout::block_mask));
}

tree filter_address(tree address) {
  return word_operation(PLUS_EXPR, layout_word(&Layout::filter), block_of(address));
}

tree filter_for(tree address, tree type) {
  return indexed_own_memory(type, layout_word(&Layout::filter), block_of(address));
}

tree entry_address(Code& code, tree address, tree type) {
  tree offset = is_double(type) ? word_operation(BIT_AND_EXPR, masked(address), ~std::uint64_t{7})
                                : masked(address);
  tree plane = layout_word(is_double(type) ? &Layout::doubles : &Layout::floats);
  return code.value(word_operation(
      PLUS_EXPR, plane, word_operation(MULT_EXPR, offset, sizeof(Entry) / bytes_of(type))));
}

tree tag_at(tree entry) { return own_memory(size_type_node, entry, offsetof(Entry, tag)); }

tree tag_for(tree value, compiled::Mark mark) {
  return word_operation(BIT_XOR_EXPR, bits_of(as_double(value)), ~std::uint64_t{mark});
}

/// Threads may share a byte of the filter, so it is written only if it must be.
void note_entry(Code& code, tree address, tree type) {
  tree filter = own_memory(unsigned_char_type_node, code.value(filter_address(address)));
  tree bits = code.value(filter);
  const auto bit = is_double(type) ? compiled::kHasDoubles : compiled::kHasFloats;
  code.rarely_if(is_zero(word_operation(BIT_AND_EXPR, bits, bit)),
                 [&] { code.assign(filter, word_operation(BIT_IOR_EXPR, bits, bit)); });
}

}  // namespace

tree no_residual() { return build_zero_cst(double_type_node); }
tree is_sum(tree residual) { return is_not_zero(bits_of(residual)); }
tree is_odd(tree residual) {
  return is_not_zero(word_operation(BIT_AND_EXPR, bits_of(residual), 1));
}

tree residual_if(tree condition, tree residual) {
  return double_from_bits(word_operation(BIT_AND_EXPR, bits_of(residual), all_ones_if(condition)));
}

tree with_sign_of(tree factor, tree residual) {
  // The sign of a zero says whether there is a sum.
  tree has_amount = is_not_zero(word_operation(LSHIFT_EXPR, bits_of(residual), 1));
  tree sign = word_operation(BIT_AND_EXPR, bits_of(as_double(factor)), std::uint64_t{1} << 63);
  return double_from_bits(
      word_operation(BIT_XOR_EXPR, bits_of(residual),
                     word_operation(BIT_AND_EXPR, sign, all_ones_if(has_amount))));
}

tree negated_residual(tree residual) {
  return with_sign_of(build_minus_one_cst(double_type_node), residual);
}

compiled::Mark mark_for(const Motion& address, bool is_ordered) {
  if (address.is_by_thread) return compiled::kOfThread;
  return is_ordered ? compiled::kRounded : compiled::kPlain;
}

tree size_of(tree value) { return size_constant(bytes_of(TREE_TYPE(value))); }

tree address_word(Code& code, tree place) { return code.value(as_integer(address_of(place))); }

tree may_have_residual(tree address) {
  return is_not_zero(filter_for(address, unsigned_char_type_node));
}

tree may_have_residuals(tree address, tree bytes) {
  constexpr std::size_t kBlock = std::size_t{1} << compiled::kBlockShift;
  // One load takes eight bytes of the filter, or two. The first block may be only just touched.
  const bool is_short = tree_fits_uhwi_p(bytes) && tree_to_uhwi(bytes) <= kBlock;
  tree type =
      build_aligned_type(is_short ? short_unsigned_type_node : size_type_node, BITS_PER_UNIT);
  tree is_long =
      fold_build2(GT_EXPR, boolean_type_node, as_integer(bytes), size_constant(7 * kBlock));
  if (integer_onep(is_long)) return boolean_true_node;
  return either(is_long, is_not_zero(filter_for(address, type)));
}

tree find_residual(Code& code, tree address, tree value) {
  tree residual = code.variable(no_residual());
  code.rarely_if(may_have_residual(address), [&] {
    code.assign(residual, code.call(routines::kFind, {address, value, size_of(value)}));
  });
  return residual;
}

void keep_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark) {
  code.rarely_if(either(is_sum(residual), may_have_residual(address)), [&] {
    code.call(routines::kKeep, {address, value, residual, size_of(value), size_constant(mark)});
  });
}

tree load_residual(Code& code, tree address, tree value, bool is_stored_next) {
  tree entry = entry_address(code, address, TREE_TYPE(value));
  tree mismatch =
      word_operation(BIT_XOR_EXPR, code.value(tag_at(entry)), tag_for(value, compiled::kRounded));
  tree is_stale =
      is_not_zero(word_operation(BIT_AND_EXPR, mismatch, ~std::uint64_t{compiled::kMarks}));
  tree residual = code.variable(own_memory(double_type_node, entry, offsetof(Entry, residual)));
  // A total that is added to has mostly been added to before. For any other, a branch is hard to
  // predict.
  if (!is_stored_next) return code.value(residual_if(invert_truthvalue(is_stale), residual));
  code.rarely_if(is_stale, [&] {
    code.assign(residual, no_residual());
    note_entry(code, address, TREE_TYPE(value));
  });
  return residual;
}

void store_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark,
                    bool was_loaded) {
  tree entry = entry_address(code, address, TREE_TYPE(value));
  code.assign(tag_at(entry), tag_for(value, mark));
  code.assign(own_memory(double_type_node, entry, offsetof(Entry, residual)), residual);
  if (!was_loaded) note_entry(code, address, TREE_TYPE(value));
}

tree find_usual_residual(Code& code, tree address, tree value) {
  tree residual = code.variable(no_residual());
  code.often_if(may_have_residual(address),
                [&] { code.assign(residual, load_residual(code, address, value)); });
  return residual;
}

void keep_usual_residual(Code& code, tree address, tree value, tree residual, compiled::Mark mark) {
  tree is_kept = code.value(is_sum(residual));
  code.often_if(is_kept, [&] { store_residual(code, address, value, residual, mark); });
  code.rarely_if(is_zero(is_kept), [&] { forget_residual(code, address, TREE_TYPE(value)); });
}

void keep_if_wide(Code& code, tree address, tree value, tree residual, compiled::Mark mark) {
  code.rarely_if(is_odd(residual), [&] {
    code.call(routines::kKeep, {address, value, residual, size_of(value), size_constant(mark)});
  });
}

void forget_residual(Code& code, tree address, tree type) {
  code.rarely_if(may_have_residual(address),
                 [&] { code.assign(tag_at(entry_address(code, address, type)), size_zero_node); });
}

}  // namespace redscope::plugin
