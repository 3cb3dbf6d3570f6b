#include "analysis/observation/measurement.hpp"

#include <numeric>

#include "tests/catch.hpp"

namespace redscope {
namespace {

/// The rows of all ranks, one after another.
using Table = std::vector<double>;

constexpr std::size_t kRanks = 3;
constexpr double kNotReceived = 1e300;  // would count as a wrong sum if it were read

/// Two elements on each rank. The first sums to 1 + 2^-52, but to 1 in the ranks' order.
const Table kOperands{1, 10, 0x1p-53, 20, 0x1p-53, 30};
constexpr double kExactFirst = 1 + 0x1p-52;

/// Records one call, as a rank that has gathered every rank's operands and results does.
TracedCall record(Site& site, Call call, Table results) {
  Table operands = kOperands;
  call.join = &float_join(ElementType::f64, Operation::sum);
  call.count = operands.size() / kRanks;
  const auto rows = [&](Table& table) {
    return Rows{reinterpret_cast<std::byte*>(table.data()), call.bytes(), kRanks, call.count};
  };
  Measurement measurement(call, site, count_call(site, call, kRanks), true);
  measurement.add(rows(operands), rows(results), 0, 0);
  return measurement.traced;
}

double sums_in(const Site& site) {
  return std::accumulate(site.histogram.begin(), site.histogram.end(), 0.0);
}

TEST_CASE("the join decides whether a site's calls have more than one order") {
  const auto has_many_orders = [](const Join& join, std::initializer_list<std::size_t> calls) {
    Site site;
    for (const std::size_t ranks : calls) count_call(site, {.join = &join}, ranks);
    return site.has_many_orders;
  };
  const Join& sum = float_join(ElementType::f64, Operation::sum);
  const Join non_commutative{.element_bytes = 9, .apply = nullptr};
  CHECK_FALSE(has_many_orders(sum, {1, 2}));
  CHECK(has_many_orders(sum, {3, 2}));
  CHECK_FALSE(has_many_orders(non_commutative, {1}));
  CHECK(has_many_orders(non_commutative, {2, 1}));
}

TEST_CASE("a site keeps the worst sum of its allreduces") {
  Site site;
  const TracedCall exact = record(site, {}, {kExactFirst, 60, kExactFirst, 60, kExactFirst, 60});
  const TracedCall rounded = record(site, {}, {1, 60, 1, 60, 1, 60});
  record(site, {}, {kExactFirst, 60, kExactFirst, 60, kExactFirst, 60});
  CHECK(site.calls == 3);
  CHECK(site.most_ranks == 3);
  CHECK(site.least_count == 2);
  CHECK(site.most_count == 2);
  CHECK(!site.ranks_differ);
  CHECK(site.histogram[0] == 5);
  CHECK(site.histogram[2] == 1);
  REQUIRE(site.worst);
  CHECK(site.worst->call == 1);
  CHECK(site.worst->element == 0);
  CHECK(site.worst->operands == Table{1, 0x1p-53, 0x1p-53});
  CHECK(site.worst->result == 1);
  CHECK(site.worst->exact == kExactFirst);
  CHECK(site.worst->check.ulps == 1);
  CHECK_FALSE(site.worst->check.is_beyond);
  CHECK(exact.fingerprint.operands == rounded.fingerprint.operands);
  CHECK(exact.fingerprint.totals == rounded.fingerprint.totals);
  CHECK(exact.fingerprint.results != rounded.fingerprint.results);
}

TEST_CASE("each collective is checked on the ranks that receive it, and a wrong sum is caught") {
  constexpr double kNone = kNotReceived;
  constexpr std::array kShares{1, 0, 1};
  struct Case {
    Call call;
    Table results;  // the last one is spoiled below
    double sums;
    Table last_operands;
  };
  const Table all{10, 20, 30};
  for (Case given :
       {Case{{.collective = Collective::reduce, .root = 2},
             {kNone, kNone, kNone, kNone, 1, 60},
             2,
             all},
        Case{{.collective = Collective::reduce_scatter, .shares = kShares},
             {1, kNone, kNone, kNone, kNone, 60},
             2,
             all},
        Case{{.collective = Collective::scan}, {1, 10, 1, 30, 1, 60}, 6, all},
        Case{{.collective = Collective::exscan}, {kNone, kNone, 1, 10, 1, 30}, 4, {10, 20}}}) {
    INFO("collective " << static_cast<int>(given.call.collective));
    Site site;
    CHECK(record(site, given.call, given.results).fingerprint.beyond == 0);
    CHECK(sums_in(site) == given.sums);
    given.results.back() += 1;
    CHECK(record(site, given.call, given.results).fingerprint.beyond == 1);
    REQUIRE(site.worst);
    CHECK(site.worst->check.is_beyond);
    CHECK(site.worst->element == 1);
    CHECK(site.worst->operands == given.last_operands);
    CHECK(!site.ranks_differ);
  }
}

TEST_CASE("ranks that disagree are caught, even where each result is a fair rounding") {
  Site site;
  const TracedCall traced = record(site, {}, {kExactFirst, 60, kExactFirst, 60, 1, 60});
  CHECK(site.ranks_differ);
  CHECK(traced.fingerprint.disagreements == 1);
  CHECK(traced.fingerprint.beyond == 0);
  CHECK(sums_in(site) == 2);
  CHECK(site.worst->result == 1);
}

TEST_CASE("a call keeps fewer values the later it comes at its site") {
  CHECK(parts_per_value(1024, 0) == 1);
  CHECK(parts_per_value(1025, 0) == 2);
  CHECK(parts_per_value(1024, 3) == 4);
  CHECK(parts_per_value(8, 1'000'000) == 1);
  CHECK(parts_per_value(17, 1'000'000) == 3);
}

TEST_CASE("a wrong allreduce is caught though all ranks agree on it") {
  Site site;
  CHECK(record(site, {}, {1, 61, 1, 61, 1, 61}).fingerprint.beyond == 1);
  CHECK(!site.ranks_differ);
  CHECK(site.worst->check.is_beyond);
  CHECK(site.worst->exact == 60);
}

}  // namespace
}  // namespace redscope
