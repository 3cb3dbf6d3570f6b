#include "plots/kinds/selftest_report.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

// A real library may have defects, and then no run of `selftest` reaches the other statuses.
TEST_CASE("selftest is fine only on several ranks and with no required check failed") {
  SelftestResult result;
  result.checks = {{"required", true, true, "1", "1"}, {"left open", false, false, "1", "2"}};
  result.run.ranks = 1;
  CHECK(verdict_of(result).status == Status::inconclusive);
  result.run.ranks = 2;
  CHECK(verdict_of(result).status == Status::fine);
  result.checks[0].passed = false;
  CHECK(verdict_of(result).status == Status::finding);
}

}  // namespace
}  // namespace redscope
