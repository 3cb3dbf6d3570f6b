#include "src/compiler/plugin/operations.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

tree plus(tree x, tree y) { return fold_build2(PLUS_EXPR, TREE_TYPE(x), x, y); }
tree minus(tree x, tree y) { return fold_build2(MINUS_EXPR, TREE_TYPE(x), x, y); }

/// Knuth's TwoSum: by how much `sum` exceeds x + y, or x - y. It is never -0.
tree excess_of(Code& code, tree x, tree y, tree sum, bool subtracts) {
  tree added = code.value(minus(sum, x));
  return code.value(
      plus(minus(minus(sum, added), x), subtracts ? plus(added, y) : minus(added, y)));
}

tree has_amount(tree value) { return is_not_zero(word_operation(LSHIFT_EXPR, bits_of(value), 1)); }

/// A double that lies halfway between two floats would be rounded twice.
tree is_false_tie(tree value, tree rest) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 28;
  return both(
      are_equal(word_operation(BIT_AND_EXPR, bits_of(value), 2 * kHalf - 1), size_constant(kHalf)),
      has_amount(rest));
}

/// A total in the making. It keeps the residual's negative, so that a zero comes out as -0.
struct TwoWords {
  Code& code;
  std::size_t how;
  tree high;
  tree excess;
  tree is_not_enough = boolean_false_node;

  void add_low(tree more, bool subtracts) {
    tree before = excess;
    excess = code.value(subtracts ? plus(before, more) : minus(before, more));
    if ((how & compiled::kIsExact) == 0) return;
    // An odd residual stands for more than its own bits, or would be taken for one that does.
    is_not_enough = either(either(is_not_enough, either(is_odd(more), is_odd(excess))),
                           has_amount(excess_of(code, before, more, excess, !subtracts)));
  }

  /// The high word must be a multiple of the low one's last bit.
  void round() {
    tree before = std::exchange(high, code.value(minus(high, excess)));
    excess = code.value(plus(minus(high, before), excess));
  }

  void show_float(tree shown) {
    shown = code.value(as_double(shown));
    add_low(code.value(minus(high, shown)), false);
    high = shown;
  }

  void round_to_float() {
    is_not_enough = either(is_not_enough, is_false_tie(high, excess));
    show_float(fold_convert(float_type_node, high));
  }
};

/// Takes the runtime's way if the numbers are unusual, or if two words are not enough.
Total inline_or_call(Code& code, tree has_unusual, const std::function<TwoWords()>& inline_way,
                     const std::function<Total()>& call) {
  const Total result{new_variable(double_type_node), new_variable(double_type_node)};
  tree needs_runtime = code.variable(boolean_true_node);
  code.often_if(is_zero(has_unusual), [&] {
    const TwoWords words = inline_way();
    assign_total(code, result, {words.high, build1(NEGATE_EXPR, double_type_node, words.excess)});
    code.assign(needs_runtime, words.is_not_enough);
  });
  code.rarely_if(needs_runtime, [&] { assign_total(code, result, call()); });
  return result;
}

}  // namespace

std::size_t how_for(tree type) { return bytes_of(type) == sizeof(float) ? compiled::kOfFloats : 0; }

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
  return {sum, minus(x.residual, excess_of(code, x.value, y, sum, subtracts))};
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
  x.value = code.value(as_double(x.value));
  y.value = code.value(as_double(y.value));
  tree sum = code.value(subtracts ? minus(x.value, y.value) : plus(x.value, y.value));
  tree has_unusual = is_unusual(sum);
  for (const Total& operand : {x, y})  // a tiny one's residual may be subnormal
    if (!real_zerop(operand.residual)) has_unusual = either(has_unusual, is_unusual(operand.value));
  const auto inline_way = [&] {
    TwoWords words{code, how, sum, excess_of(code, x.value, y.value, sum, subtracts)};
    if ((how & compiled::kIsExact) != 0) words.is_not_enough = is_odd(words.excess);
    if (!real_zerop(x.residual)) words.add_low(x.residual, false);
    if (!real_zerop(y.residual)) words.add_low(y.residual, subtracts);
    if (rounds) words.round();
    if ((how & compiled::kOfFloats) != 0) rounds ? words.round_to_float() : words.show_float(plain);
    return words;
  };
  return inline_or_call(code, has_unusual, inline_way, [&] {
    return plain != nullptr ? call_add(code, x, y, plain, size_constant(how))
                            : call_add(code, x, y, sum, size_constant(how | compiled::kRounds));
  });
}

Total round_two_words(Code& code, Total x, std::size_t how) {
  const auto inline_way = [&] {
    // This misses only what lies below the residual's last bit, as each addition to it did.
    tree sum = code.value(plus(x.value, x.residual));
    TwoWords words{code, how, sum, code.value(minus(minus(sum, x.value), x.residual))};
    if ((how & compiled::kOfFloats) != 0) words.round_to_float();
    return words;
  };
  return inline_or_call(code, is_unusual(x.value), inline_way, [&] {
    return call_add(code, x, no_term(), x.value, size_constant(how | compiled::kRounds));
  });
}

}  // namespace redscope::plugin
