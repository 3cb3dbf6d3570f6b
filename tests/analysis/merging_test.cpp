#include "analysis/observation/observations.hpp"
#include "support/document.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

SiteSummary measured_site(const char* id, double ulps) {
  SiteSummary site;
  site.id = id;
  site.call = "MPI_Allreduce";
  site.errors.emplace().max_ulps = ulps;
  site.errors->worst.result = ulps;
  return site;
}

/// As the ranks do it: through a message.
Observations merged(Observations first, const std::vector<Observations>& others) {
  for (const Observations& other : others)
    first.merge(Document::from_bytes(Document::of(other).bytes()).as<Observations>());
  first.finish();
  return first;
}

Observations of_sites(std::vector<SiteSummary> sites) { return {std::move(sites), {}, {}, {}}; }

TEST_CASE("merging keeps the most movable sum, the first wrong result and any rank's conditions") {
  Observations a = of_sites({measured_site("a", 7)});
  a.sites[0].errors->movable_digits = 1;
  a.sites[0].errors->most_movable.emplace().element = 1;
  a.conditions = {.has_own_rounding = true, .threads = 2};
  a.wrong_results = {{measured_site("w", 0), 5, "late", ""}};
  Observations b = of_sites({measured_site("a", 2)});
  b.sites[0].errors->movable_digits = 9;
  b.sites[0].errors->most_movable.emplace().element = 9;
  b.conditions = {.threads = 8, .has_order_dependent_extreme = true};
  b.wrong_results = {{measured_site("w", 0), 3, "early", ""}};
  if (GENERATE(false, true)) std::swap(a, b);

  const Observations seen = merged(a, {b});
  CHECK(seen.sites[0].errors->worst.result == 7);
  CHECK(seen.sites[0].errors->most_movable->element == 9);
  CHECK((seen.conditions->has_own_rounding && seen.conditions->has_order_dependent_extreme));
  CHECK(seen.conditions->threads == 8);
  REQUIRE(seen.wrong_results.size() == 1);
  CHECK(seen.wrong_results[0].got == "early");
}

TEST_CASE("a merged site has what any rank found, whichever rank comes first") {
  SiteSummary a = measured_site("a", 7);
  a.calls = 5, a.ranks = 2, a.min_count = 3, a.max_count = 4;
  a.errors->condition = 100;
  a.errors->not_finite = true;
  SiteSummary b = measured_site("a", 2);
  b.calls = 4, b.ranks = 3, b.min_count = 1, b.max_count = 2, b.has_many_orders = true;
  b.errors->movable_digits = 1.5;
  b.errors->beyond_rounding = true;
  b.errors->ranks_agree = false;
  if (GENERATE(false, true)) std::swap(a, b);

  const std::vector<SiteSummary> sites = merged(of_sites({a}), {of_sites({b})}).sites;
  REQUIRE(sites.size() == 1);
  const SiteSummary& site = sites[0];
  CHECK(std::array{site.calls, site.ranks, site.min_count, site.max_count} ==
        std::array<std::uint64_t, 4>{5, 3, 1, 4});
  const SiteErrors& errors = *site.errors;
  CHECK(std::array{errors.condition, errors.movable_digits} == std::array{100.0, 1.5});
  CHECK((site.has_many_orders && errors.not_finite && errors.beyond_rounding));
  CHECK_FALSE(errors.ranks_agree);
  // A wrong sum is worse than a larger error that rounding explains.
  CHECK(std::array{errors.max_ulps, errors.worst.result} == std::array{2.0, 2.0});
}

TEST_CASE("a sum that several ranks measure counts once in the histogram") {
  const std::size_t ranks = GENERATE(3U, 7U, 10U);
  SiteSummary site = measured_site("a", 1);
  site.errors->histogram_shares = {5.0 / static_cast<double>(ranks), 0, 1, 0};
  const Observations all = merged(of_sites({site}), std::vector(ranks - 1, of_sites({site})));
  CHECK(all.sites[0].errors->histogram == std::vector<std::uint64_t>{5, 0, ranks});
  CHECK(all.sites[0].errors->histogram_shares.empty());
}

TEST_CASE("digests that differ between ranks mark their site alone, which then comes first") {
  const auto rank_with = [](std::uint64_t digest) {
    Observations seen =
        of_sites({measured_site("a", 1), measured_site("b", 0), measured_site("c", 9)});
    seen.deferred = {{"a", 0, 42}, {"b", 0, digest}};
    return seen;
  };
  const Observations all =
      merged(rank_with(UINT64_MAX), {rank_with(UINT64_MAX - 1), rank_with(UINT64_MAX)});
  std::string order;
  for (const SiteSummary& site : all.sites)
    order += site.id + (site.errors->ranks_agree ? "" : "!");
  CHECK(order == "b!ca");
}

TEST_CASE("calls that only another rank made, or left uncovered, are kept") {
  Observations other = of_sites({measured_site("b", 0)});
  other.uncovered = {{"MPI_Reduce", "a user-defined op", true, 3}};
  const Observations all = merged(of_sites({measured_site("a", 1)}), {other, other});
  CHECK(all.sites.size() == 2);
  REQUIRE(all.uncovered.size() == 1);
  CHECK(all.uncovered[0].calls == 3);
}

}  // namespace
}  // namespace redscope
