#include "src/compiler/plugin/operations.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

tree plus(tree x, tree y) { return fold_build2(PLUS_EXPR, double_type_node, x, y); }
tree minus(tree x, tree y) { return fold_build2(MINUS_EXPR, double_type_node, x, y); }

/// x - y, with -0 in place of +0, which as a residual would mean that there is none.
tree residual_difference(tree x, tree y) {
  return build1(NEGATE_EXPR, double_type_node, minus(y, x));
}

tree is_unusual(tree sum) {
  return is_not_zero(
      element_of(unusual_exponents(), word_operation(RSHIFT_EXPR, bits_of(sum), 52)));
}

/// A double that lies halfway between two floats would be rounded twice.
tree is_false_tie(tree value, tree rest) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 28;
  return both(
      are_equal(word_operation(BIT_AND_EXPR, bits_of(value), 2 * kHalf - 1), size_constant(kHalf)),
      is_not_zero(word_operation(LSHIFT_EXPR, bits_of(rest), 1)));
}

}  // namespace

std::size_t how_for(tree type) { return bytes_of(type) == sizeof(float) ? compiled::kOfFloats : 0; }

tree as_residual(tree amount) { return residual_difference(amount, no_residual()); }

Total no_term() {
  return {build_real(double_type_node, real_value_negate(&dconst0)), no_residual()};
}

Total call_for_total(Code& code, const Routine& routine, const std::vector<tree>& arguments) {
  tree both_words = code.call(routine, arguments);
  const auto word = [&](int index) {
    return code.value(build3(BIT_FIELD_REF, double_type_node, both_words, bitsize_int(64),
                             bitsize_int(64 * index)));
  };
  return {word(0), word(1)};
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
  const auto with_sign = (how & compiled::kSubtracts) != 0 ? minus : plus;
  x.value = code.value(as_double(x.value));
  y.value = code.value(as_double(y.value));
  tree sum = code.value(with_sign(x.value, y.value));
  const Total result{new_variable(double_type_node), new_variable(double_type_node)};
  tree needs_runtime = code.variable(is_unusual(sum));
  code.often_if(is_zero(needs_runtime), [&] {
    tree low = x.residual;
    if (!real_zerop(y.value)) {  // Knuth's TwoSum
      tree added = code.value(minus(sum, x.value));
      tree term = code.value(with_sign(no_term().value, y.value));
      tree error = plus(minus(x.value, minus(sum, added)), minus(term, added));
      low = real_zerop(low) ? error : plus(low, error);
    }
    if (!real_zerop(y.residual)) low = with_sign(low, y.residual);
    Total total{sum, code.value(low)};
    if ((how & compiled::kRounds) != 0) {
      tree nearest = code.value(plus(sum, total.residual));
      total = {nearest, code.value(residual_difference(total.residual, minus(nearest, sum)))};
    }
    if ((how & compiled::kOfFloats) != 0) {
      const bool rounds = (how & compiled::kRounds) != 0;
      if (rounds) code.assign(needs_runtime, is_false_tie(total.value, total.residual));
      tree shown =
          code.value(as_double(rounds ? fold_convert(float_type_node, total.value) : plain));
      total = {shown, residual_difference(total.residual, minus(shown, total.value))};
    }
    assign_total(code, result, total);
  });
  code.rarely_if(needs_runtime, [&] {
    assign_total(code, result,
                 call_add(code, x, y, plain != nullptr ? plain : sum, size_constant(how)));
  });
  return result;
}

}  // namespace redscope::plugin
