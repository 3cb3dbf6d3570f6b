#include "analysis/observation/wide_sums.hpp"

#include <cfloat>
#include <cmath>

#include "tests/catch.hpp"

namespace redscope {
namespace {

template <class Real>
std::optional<WrongResult> checked(WideType type, std::vector<Real> operands, Real result,
                                   bool is_nearest = true) {
  return first_wrong_sum(type, reinterpret_cast<std::byte*>(operands.data()), operands.size(),
                         reinterpret_cast<std::byte*>(&result), 1, is_nearest);
}

TEST_CASE("a sum of long doubles is wrong only beyond the bound of its rounding mode") {
  const auto is_wrong = [](long double ulps, bool is_nearest) {
    const std::vector<long double> operands{1, LDBL_EPSILON / 2, LDBL_EPSILON / 2};
    return checked(WideType::long_double, operands, 1 + ulps * LDBL_EPSILON, is_nearest)
        .has_value();
  };
  CHECK_FALSE(is_wrong(0, true));
  CHECK_FALSE(is_wrong(2, true));
  CHECK(is_wrong(3, true));
  CHECK_FALSE(is_wrong(3, false));
  CHECK(is_wrong(4, false));
}

TEST_CASE("a result that is not finite is wrong unless the operands explain it") {
  CHECK(checked<long double>(WideType::long_double, {1, 2}, NAN)->expected == "3");
  CHECK_FALSE(checked<long double>(WideType::long_double, {NAN, 2}, NAN));
  CHECK_FALSE(
      checked<long double>(WideType::long_double, {LDBL_MAX, LDBL_MAX, -LDBL_MAX}, INFINITY));
}

#ifdef __x86_64__
TEST_CASE("a sum of quadruples with only a long double's precision is wrong") {
  const __float128 small = 0x1p-100;
  CHECK_FALSE(checked<__float128>(WideType::quadruple, {1, small}, 1 + small));
  const auto wrong = checked<__float128>(WideType::quadruple, {1, small}, 1);
  REQUIRE(wrong);
  CHECK(wrong->got == "1 +0");
  CHECK(wrong->expected == "1 +7.89e-31");
}
#endif

}  // namespace
}  // namespace redscope
