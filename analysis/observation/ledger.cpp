#include "analysis/observation/ledger.hpp"

#include <fmt/core.h>

#include <atomic>

namespace redscope {
namespace {

FloatType float_type_of(const KeptSum& sum) {
  return is_double(sum.type) ? FloatType::f64 : FloatType::f32;
}

WorstSum saved_sum(const KeptSum& sum) {
  const char* const part = !is_complex(sum.type) ? "" : sum.is_imaginary ? "imaginary" : "real";
  return {sum.call,   sum.element,         std::string(name(float_type_of(sum))),
          sum.result, sum.exact,           sum.operands,
          part,       sum.check.order_ulps};
}

SiteErrors errors_at(const Site& site, const KeptSum& sum) {
  const FloatType type = float_type_of(sum);
  return {.max_ulps = sum.check.ulps,
          .condition = site.condition,
          .movable_digits =
              std::min<double>(std::log10(1 + site.order_ulps), traits(type).decimal_digits),
          .ranks_agree = !site.ranks_differ,
          .beyond_rounding = sum.check.is_beyond,
          .not_finite = site.has_non_finite,
          .worst = saved_sum(sum),
          .most_movable =
              site.most_movable ? std::optional(saved_sum(*site.most_movable)) : std::nullopt,
          .histogram = {},
          .histogram_shares = {site.histogram.begin(), site.histogram.end()}};
}

Observations all_but_the_trace(const Ledger& ledger) {
  Observations seen;
  for (const Site& site : ledger.sites) {
    seen.sites.push_back(summary_of_site(site));
    if (site.first_wrong)
      seen.wrong_results.emplace_back(*site.first_wrong).site = seen.sites.back();
  }
  seen.is_rebuilt = ledger.is_rebuilt;
  for (const Site& site : ledger.inexact_sites) {
    for (auto entry = ledger.inexact_calls.lower_bound({&site, ""});
         entry != ledger.inexact_calls.end() && entry->first.first == &site; ++entry) {
      seen.inexact.push_back({site_id_text(site.id), site.call, std::string(entry->first.second),
                              entry->second, site.stack});
    }
  }
  for (const auto& [where, reason] : ledger.doubts)
    seen.inexact.push_back({"", "", reason, 0, {}, where});
  seen.conditions = ledger.conditions;
  for (const auto& [what, calls] : ledger.uncovered) {
    const auto& [call, reason] = what;
    seen.uncovered.push_back(
        {std::string(call), std::string(reason.text), reason.can_round, calls});
  }
  return seen;
}

}  // namespace

SiteSummary summary_of_site(const Site& site) {
  return {site_id_text(site.id),
          site.call,
          site.calls,
          std::atomic_ref(const_cast<Site&>(site).changed_calls).load(),  // it grows without a lock
          site.most_ranks,
          site.has_many_orders,
          site.least_count,
          site.most_count,
          site.stack,
          site.worst ? std::optional(errors_at(site, *site.worst)) : std::nullopt,
          site.kind,
          site.checks};
}

std::string site_id_text(SiteId id) { return fmt::format("{:012x}", id); }

Observations observations_in(const Ledger& ledger, std::uint64_t rank) {
  Observations seen = all_but_the_trace(ledger);
  if (ledger.trace.calls() > 0) seen.traces.push_back(ledger.trace.saved(rank));
  for (const auto& [key, digest] : ledger.deferred_results)
    seen.deferred.push_back({site_id_text(key.first), key.second, digest});
  return seen;
}

Observations observations_so_far(const Ledger& ledger, std::uint64_t rank) {
  Observations seen = all_but_the_trace(ledger);
  if (ledger.trace.calls() > 0) seen.traces.push_back(ledger.trace.outline(rank));
  if (ledger.last_site != nullptr) seen.last_site = site_id_text(ledger.last_site->id);
  return seen;
}

}  // namespace redscope
