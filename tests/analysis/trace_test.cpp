#include "analysis/observation/trace.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/catch.hpp"

namespace redscope {
namespace {

TracedCall call_numbered(std::uint64_t number) {
  return {.count = 1, .fingerprint = {.operands = 3 * number, .results = number + 1}};
}

TEST_CASE("a trace that goes on from its outline has the digests of one that was never saved") {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> order(3000);
  std::iota(order.begin(), order.end(), 0);
  Trace in_order;
  for (const std::uint64_t number : order) in_order.finish(number, call_numbered(number));
  for (std::size_t i = 0; i + 40 < order.size(); ++i) std::swap(order[i], order[i + random() % 40]);

  Trace trace;
  std::vector<bool> has_finished(order.size());
  for (const std::uint64_t number : order) {
    trace.finish(number, call_numbered(number));
    has_finished[number] = true;
    if (random() % 50 != 0) continue;
    const RankTrace outline = trace.outline(0);
    REQUIRE(outline.digested == std::ranges::find(has_finished, false) - has_finished.begin());
    trace = Trace(outline);
    for (std::size_t i = 0; i < order.size(); ++i)
      REQUIRE(trace.has_finished(i) == has_finished[i]);
  }
  CHECK(trace.outline(0).blocks == in_order.outline(0).blocks);
  CHECK(trace.outline(0).digested == order.size());
}

}  // namespace
}  // namespace redscope
