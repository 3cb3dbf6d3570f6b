#include "src/compiler/plugin/operations.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

tree plus(tree x, tree y) { return fold_build2(PLUS_EXPR, TREE_TYPE(x), x, y); }
tree minus(tree x, tree y) { return fold_build2(MINUS_EXPR, TREE_TYPE(x), x, y); }

/// x - y, with -0 in place of +0, which as a residual would mean that there is none.
tree residual_difference(tree x, tree y) {
  return build1(NEGATE_EXPR, double_type_node, minus(y, x));
}

/// Knuth's TwoSum: the rounding error of `sum`, which is x + y or x - y.
tree error_of(Code& code, tree x, tree y, tree sum, bool subtracts) {
  tree added = code.value(minus(sum, x));
  tree of_x = minus(x, minus(sum, added));
  return code.value(subtracts ? minus(of_x, plus(y, added)) : plus(of_x, minus(y, added)));
}

tree has_amount(tree value) { return is_not_zero(word_operation(LSHIFT_EXPR, bits_of(value), 1)); }

/// A double that lies halfway between two floats would be rounded twice.
tree is_false_tie(tree value, tree rest) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 28;
  return both(
      are_equal(word_operation(BIT_AND_EXPR, bits_of(value), 2 * kHalf - 1), size_constant(kHalf)),
      has_amount(rest));
}

}  // namespace

std::size_t how_for(tree type) { return bytes_of(type) == sizeof(float) ? compiled::kOfFloats : 0; }

tree as_residual(tree amount) { return residual_difference(amount, no_residual()); }

tree is_unusual(tree sum) {
  return is_not_zero(
      element_of(unusual_exponents(), word_operation(RSHIFT_EXPR, bits_of(sum), 52)));
}

tree lane_of(tree vector, int index) {
  return build3(BIT_FIELD_REF, double_type_node, vector, bitsize_int(64), bitsize_int(64 * index));
}

Total add_unchecked(Code& code, Total x, tree y, bool subtracts) {
  x.value = code.value(x.value);
  y = code.value(y);
  tree sum = code.value(subtracts ? minus(x.value, y) : plus(x.value, y));
  return {sum, plus(x.residual, error_of(code, x.value, y, sum, subtracts))};
}

Total no_term() {
  return {build_real(double_type_node, real_value_negate(&dconst0)), no_residual()};
}

Total call_for_total(Code& code, const Routine& routine, const std::vector<tree>& arguments) {
  tree both_words = code.call(routine, arguments);
  return {code.value(lane_of(both_words, 0)), code.value(lane_of(both_words, 1))};
}

Total new_total(Code& code, Total first) {
  return {code.variable(as_double(first.value)), code.variable(first.residual)};
}

void assign_total(Code& code, Total variables, Total total) {
  tree residual = code.value(total.residual);
  code.assign(variables.value, total.value);
  code.assign(variables.residual, residual);
}

Total call_add(Code& code, Total x, Total y, tree plain, tree how) {
  return call_for_total(code, routines::kAdd,
                        {x.value, x.residual, y.value, y.residual, plain, how});
}

Total add_two_words(Code& code, Total x, Total y, tree plain, std::size_t how) {
  const bool subtracts = (how & compiled::kSubtracts) != 0;
  const bool rounds = (how & compiled::kRounds) != 0;
  const auto with_sign = subtracts ? minus : plus;
  x.value = code.value(as_double(x.value));
  y.value = code.value(as_double(y.value));
  tree sum = code.value(with_sign(x.value, y.value));
  const Total result{new_variable(double_type_node), new_variable(double_type_node)};
  tree is_usual = invert_truthvalue(is_unusual(sum));
  for (const Total& operand : {x, y})  // a tiny one's residual may be subnormal
    if (!real_zerop(operand.residual))
      is_usual = both(is_usual, invert_truthvalue(is_unusual(operand.value)));
  tree needs_runtime = code.variable(boolean_true_node);
  code.often_if(is_usual, [&] {
    tree is_not_enough = boolean_false_node;
    tree low = error_of(code, x.value, y.value, sum, subtracts);
    const auto add_low = [&](tree more, bool is_subtracted) {
      tree before = low;
      low = code.value(is_subtracted ? minus(before, more) : plus(before, more));
      if ((how & compiled::kIsExact) == 0) return;
      // An odd residual may stand for more than its own bits.
      tree is_odd = is_not_zero(word_operation(BIT_AND_EXPR, bits_of(more), 1));
      is_not_enough =
          either(is_not_enough,
                 either(is_odd, has_amount(error_of(code, before, more, low, is_subtracted))));
    };
    if (!real_zerop(x.residual)) add_low(x.residual, false);
    if (!real_zerop(y.residual)) add_low(y.residual, subtracts);
    tree high = sum;
    if (rounds && !(real_zerop(x.residual) && real_zerop(y.residual))) {
      high = code.value(plus(sum, low));
      low = code.value(residual_difference(low, minus(high, sum)));
    } else if (rounds) {
      low = code.value(as_residual(low));
    }
    if ((how & compiled::kOfFloats) != 0) {
      if (rounds) is_not_enough = either(is_not_enough, is_false_tie(high, low));
      tree shown = code.value(as_double(rounds ? fold_convert(float_type_node, high) : plain));
      add_low(code.value(minus(high, shown)), false);
      high = shown;
      if (rounds) low = as_residual(low);
    }
    assign_total(code, result, {high, low});
    code.assign(needs_runtime, is_not_enough);
  });
  code.rarely_if(needs_runtime, [&] {
    assign_total(code, result,
                 call_add(code, x, y, plain != nullptr ? plain : sum,
                          size_constant(plain != nullptr ? how : how | compiled::kRounds)));
  });
  return result;
}

}  // namespace redscope::plugin
