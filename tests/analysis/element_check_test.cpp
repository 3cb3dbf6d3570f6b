#include "analysis/observation/element_check.hpp"

#include <cfloat>
#include <climits>
#include <cmath>

#include "reducers/joins/predefined_join.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

/// What `observe` finds wrong with a result, if anything.
template <class Element>
std::optional<WrongResult> checked(PredefinedOp op, const std::vector<Field>& fields,
                                   std::vector<Element> operands, Element result,
                                   bool is_nearest = true) {
  const Join join = predefined_join(op, fields).value();
  const Call call{Collective::allreduce, &join, nullptr, 1};
  Site site;
  ElementCheck(call, site, 0, is_nearest)
      .add({reinterpret_cast<std::byte*>(operands.data()), sizeof result, operands.size(), 1},
           {reinterpret_cast<std::byte*>(&result), 0, 1, 1}, 0, 0);
  return site.first_wrong;
}

std::optional<WrongResult> checked_sum(std::vector<long double> operands, long double result,
                                       bool is_nearest = true) {
  return checked(PredefinedOp::sum, {{Scalar::long_double}}, std::move(operands), result,
                 is_nearest);
}

TEST_CASE("a sum of long doubles is wrong only beyond the bound of its rounding mode") {
  const auto is_wrong = [](long double ulps, bool is_nearest) {
    return checked_sum({1, LDBL_EPSILON / 2, LDBL_EPSILON / 2}, 1 + ulps * LDBL_EPSILON, is_nearest)
        .has_value();
  };
  CHECK_FALSE(is_wrong(0, true));
  CHECK_FALSE(is_wrong(2, true));
  CHECK(is_wrong(3, true));
  CHECK_FALSE(is_wrong(3, false));
  CHECK(is_wrong(5, false));
}

TEST_CASE("a result that is not finite is wrong unless the operands explain it") {
  CHECK(checked_sum({1, 2}, NAN).value().expected == "3");
  CHECK_FALSE(checked_sum({NAN, 2}, NAN));
  CHECK_FALSE(checked_sum({LDBL_MAX, LDBL_MAX, -LDBL_MAX}, INFINITY));
}

#ifdef __x86_64__
TEST_CASE("a sum of quadruples with only a long double's precision is wrong") {
  const Quadruple small = 0x1p-100;
  CHECK_FALSE(checked<Quadruple>(PredefinedOp::sum, {{Scalar::quad}}, {1, small}, 1 + small));
  const WrongResult wrong =
      checked<Quadruple>(PredefinedOp::sum, {{Scalar::quad}}, {1, small}, 1).value();
  CHECK(wrong.got == "1 +0");
  CHECK(wrong.expected == "1 +7.89e-31");
}
#endif

TEST_CASE("a maximum is exact, but for what a NaN or both zeros leave open") {
  const auto is_wrong = [](std::vector<double> operands, double result) {
    return checked(PredefinedOp::max, {{Scalar::f64}}, std::move(operands), result).has_value();
  };
  CHECK_FALSE(is_wrong({1, 3, 2}, 3));
  CHECK(is_wrong({1, 3, 2}, 2));
  CHECK(is_wrong({1, 3, 2}, NAN));
  CHECK_FALSE(is_wrong({3, NAN, 2}, 2));
  CHECK_FALSE(is_wrong({3, NAN, 2}, NAN));
  CHECK(is_wrong({3, NAN, 2}, 4));
  CHECK_FALSE(is_wrong({0.0, -0.0}, -0.0));
  CHECK(is_wrong({0.0, 0.0}, -0.0));
}

TEST_CASE("the lowest index wins a tie") {
  using Pair = std::array<float, 2>;
  const std::vector<Field> fields{{Scalar::f32}, {Scalar::f32}};
  const std::vector<Pair> operands{{2, 7}, {2, 5}, {3, 1}};
  CHECK_FALSE(checked(PredefinedOp::minloc, fields, operands, Pair{2, 5}));
  CHECK(checked(PredefinedOp::minloc, fields, operands, Pair{2, 7}).value().expected == "2, 5");
}

TEST_CASE("an integer result is exact, unless a signed one may overflow") {
  CHECK(checked(PredefinedOp::sum, {{Scalar::i32}}, {1, 2, 3}, 7).value().expected == "6");
  CHECK_FALSE(checked(PredefinedOp::sum, {{Scalar::i32}}, {INT_MAX, 1, -1}, INT_MAX - 1));
  CHECK(checked<std::uint8_t>(PredefinedOp::sum, {{Scalar::u8}}, {5, 253}, 255));
  CHECK_FALSE(checked(PredefinedOp::lor, {{Scalar::i32}}, {0, -1}, -1));
  CHECK(checked(PredefinedOp::land, {{Scalar::i32}}, {0, 1}, 1));
}

}  // namespace
}  // namespace redscope
