#include "analysis/observation/ledger.hpp"

#include <fmt/core.h>

namespace redscope {
namespace {

SiteErrors errors_at(const Site& site, const KeptSum& sum) {
  const FloatType type = is_double(sum.type) ? FloatType::f64 : FloatType::f32;
  const char* const part = !is_complex(sum.type) ? "" : sum.is_imaginary ? "imaginary" : "real";
  return {.max_ulps = sum.check.ulps,
          .condition = site.condition,
          .movable_digits =
              std::min<double>(std::log10(1 + site.order_ulps), traits(type).decimal_digits),
          .ranks_agree = site.ranks_agree,
          .beyond_rounding = sum.check.is_beyond,
          .not_finite = site.has_non_finite,
          .worst = {sum.call, sum.element, std::string(name(type)), sum.result, sum.exact,
                    sum.operands, part},
          .most_movable = {},
          .histogram = {},
          .histogram_shares = {site.histogram.begin(), site.histogram.end()}};
}

}  // namespace

std::string site_id_text(SiteId id) { return fmt::format("{:012x}", id); }

Observations observations_in(const Ledger& ledger, std::uint64_t rank) {
  Observations seen;
  for (const Site& site : ledger.sites) {
    seen.sites.push_back({site_id_text(site.id), site.call, site.calls, site.changed_calls,
                          site.most_ranks, site.has_many_orders, site.least_count, site.most_count,
                          site.stack, std::nullopt});
    if (site.worst) seen.sites.back().errors = errors_at(site, *site.worst);
  }
  for (const auto& [what, calls] : ledger.uncovered) {
    const auto& [call, reason] = what;
    seen.uncovered.push_back(
        {std::string(call), std::string(reason.text), reason.can_round, calls});
  }
  if (ledger.trace.calls() > 0) seen.traces.push_back(ledger.trace.saved(rank));
  for (const auto& [key, digest] : ledger.deferred_results)
    seen.deferred.push_back({site_id_text(key.first), key.second, digest});
  return seen;
}

}  // namespace redscope
