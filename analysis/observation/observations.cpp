#include "analysis/observation/observations.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace redscope {
namespace {

auto key_of(const SiteSummary& site) { return site.id; }
auto key_of(const UncoveredCalls& calls) { return std::pair(calls.call, calls.reason); }
auto key_of(const DeferredCheck& check) { return std::pair(check.site, check.communicator); }
auto key_of(const ArrivalSite& arrival) { return key_of(arrival.site); }
auto key_of(const WrongResult& wrong) { return key_of(wrong.site); }
auto key_of(const InexactCalls& calls) { return std::tuple(calls.site, calls.where, calls.reason); }

template <class T>
void keep_larger(T& ours, const T& theirs) {
  ours = std::max(ours, theirs);
}

/// Of two sums that are equally bad, the earlier one is kept, whichever rank checked it.
auto precedence_of(const WorstSum& sum) {
  return std::tuple(sum.order_ulps, ~sum.call, ~sum.element);
}

void merge_item(SiteErrors& ours, const SiteErrors& theirs) {
  const auto badness = [](const SiteErrors& errors) {
    return std::tuple(errors.beyond_rounding, errors.max_ulps, precedence_of(errors.worst));
  };
  if (badness(theirs) > badness(ours)) {
    ours.beyond_rounding = theirs.beyond_rounding;
    ours.max_ulps = theirs.max_ulps;
    ours.worst = theirs.worst;
  }
  keep_larger(ours.condition, theirs.condition);
  const auto movability = [](const SiteErrors& errors) {
    return std::pair(errors.movable_digits, precedence_of(*errors.most_movable));
  };
  if (theirs.most_movable && (!ours.most_movable || movability(theirs) > movability(ours)))
    ours.most_movable = theirs.most_movable;
  keep_larger(ours.movable_digits, theirs.movable_digits);
  ours.not_finite |= theirs.not_finite;
  ours.ranks_agree &= theirs.ranks_agree;
  std::vector<double>& shares = ours.histogram_shares;
  shares.resize(std::max(shares.size(), theirs.histogram_shares.size()));
  for (std::size_t bin = 0; bin < theirs.histogram_shares.size(); ++bin)
    shares[bin] += theirs.histogram_shares[bin];
}

void merge_item(SiteChecks& ours, const SiteChecks& theirs) {
  keep_larger(ours.max_ulps, theirs.max_ulps);
  ours.can_move |= theirs.can_move;
  ours.has_raw_bytes |= theirs.has_raw_bytes;
  ours.ranks_agree &= theirs.ranks_agree;
  ours.beyond_rounding |= theirs.beyond_rounding;
}

void merge_item(SiteSummary& ours, const SiteSummary& theirs) {
  if (ours.is_stub())
    std::tie(ours.call, ours.stack, ours.kind) = std::tie(theirs.call, theirs.stack, theirs.kind);
  keep_larger(ours.calls, theirs.calls);  // every rank makes the same call, so they do not add up
  keep_larger(ours.changed_calls, theirs.changed_calls);
  keep_larger(ours.ranks, theirs.ranks);
  keep_larger(ours.max_count, theirs.max_count);
  ours.min_count = std::min(ours.min_count, theirs.min_count);
  ours.has_many_orders |= theirs.has_many_orders;
  if (ours.checks && theirs.checks) merge_item(*ours.checks, *theirs.checks);
  if (!ours.checks) ours.checks = theirs.checks;
  if (ours.errors && theirs.errors) merge_item(*ours.errors, *theirs.errors);
  if (!ours.errors) ours.errors = theirs.errors;
}

void merge_item(UncoveredCalls& ours, const UncoveredCalls& theirs) {
  keep_larger(ours.calls, theirs.calls);
}

void merge_item(InexactCalls& ours, const InexactCalls& theirs) {
  keep_larger(ours.calls, theirs.calls);
}

void merge_item(DeferredCheck& ours, const DeferredCheck& theirs) {
  ours.ranks_agree &= theirs.ranks_agree && ours.digest == theirs.digest;
}

void merge_item(ArrivalSite& ours, const ArrivalSite& theirs) {
  merge_item(ours.site, theirs.site);
  ours.digest = (ours.digest + theirs.digest) & kDigestMask;
}

void merge_item(WrongResult& ours, const WrongResult& theirs) {
  if (theirs.call < ours.call) ours = theirs;
}

void merge_item(RunConditions& ours, const RunConditions& theirs) {
  ours.has_own_rounding |= theirs.has_own_rounding;
  keep_larger(ours.threads, theirs.threads);
  ours.has_order_dependent_extreme |= theirs.has_order_dependent_extreme;
  ours.has_nan_in_extreme |= theirs.has_nan_in_extreme;
  ours.was_replay_broken |= theirs.was_replay_broken;
}

/// Appends their items, but merges those that have the key of one of ours.
template <class Item>
void merge_lists(std::vector<Item>& ours, const std::vector<Item>& theirs) {
  std::map<decltype(key_of(Item())), std::size_t> places;
  for (std::size_t i = 0; i < ours.size(); ++i) places[key_of(ours[i])] = i;
  for (const Item& item : theirs) {
    const auto place = places.find(key_of(item));
    if (place == places.end()) {
      ours.push_back(item);
    } else {
      merge_item(ours[place->second], item);
    }
  }
}

void finish_errors(SiteErrors& errors) {
  errors.worst.order_ulps = 0;
  if (errors.most_movable) errors.most_movable->order_ulps = 0;
  constexpr double kSlack = 1e-3;  // k shares of 1/k can add up to just over 1
  std::vector<double> shares = std::move(errors.histogram_shares);
  while (!shares.empty() && shares.back() == 0) shares.pop_back();
  for (const double share : shares)
    errors.histogram.push_back(static_cast<std::uint64_t>(std::ceil(share - kSlack)));
}

auto severity(const SiteSummary& site) {
  double ulps = -1;
  if (site.checks && site.checks->can_move) ulps = site.checks->max_ulps;
  if (site.errors) ulps = site.errors->max_ulps;
  return std::tuple(site.is_wrong(), site.do_ranks_differ(), ulps, site.calls);
}

}  // namespace

void SiteSummary::count_late_call(std::uint64_t number, std::uint64_t count) {
  min_count = std::min(min_count, count);
  max_count = std::max(max_count, count);
  if (number < calls) return;
  // If the site's earlier calls were changed, so were these, since it has one reducer.
  if (changed_calls > 0U) *changed_calls += number + 1 - calls;
  calls = number + 1;
}

void Observations::merge(const Observations& other) {
  merge_lists(sites, other.sites);
  merge_lists(uncovered, other.uncovered);
  merge_lists(deferred, other.deferred);
  merge_lists(arrivals, other.arrivals);
  merge_lists(wrong_results, other.wrong_results);
  merge_lists(inexact, other.inexact);
  is_rebuilt |= other.is_rebuilt;
  if (conditions && other.conditions) merge_item(*conditions, *other.conditions);
  if (!conditions) conditions = other.conditions;
  traces.insert(traces.end(), other.traces.begin(), other.traces.end());
}

void Observations::finish() {
  std::erase_if(deferred, [](const DeferredCheck& check) { return check.ranks_agree; });
  for (SiteSummary& site : sites) {
    if (std::ranges::count(deferred, site.id, &DeferredCheck::site) > 0) {
      if (site.errors) site.errors->ranks_agree = false;
      if (site.checks) site.checks->ranks_agree = false;
    }
    if (site.errors) finish_errors(*site.errors);
  }
  // A stub is left only if the ranks that know its site were killed before they saved it.
  std::erase_if(sites, [](const SiteSummary& site) { return site.is_stub(); });
  for (WrongResult& wrong : wrong_results) {
    const auto site = std::ranges::find(sites, wrong.site.id, &SiteSummary::id);
    if (site != sites.end()) wrong.site = *site;
  }
  std::erase_if(wrong_results, [](const WrongResult& wrong) { return wrong.site.is_stub(); });
  deferred.clear();
  std::ranges::stable_sort(sites, std::greater{}, severity);
  std::ranges::stable_sort(inexact, std::greater{}, &InexactCalls::calls);
}

std::uint64_t Observations::covered_calls() const {
  std::uint64_t calls = 0;
  for (const SiteSummary& site : sites) calls += site.calls;
  return calls;
}

bool Observations::has_site_of(JoinKind kind) const {
  return std::ranges::count(sites, kind, &SiteSummary::kind) > 0;
}

bool Observations::has_many_orders() const {
  return std::ranges::any_of(
      sites, [](const SiteSummary& site) { return site.has_many_orders && site.ranks > 2; });
}

void for_each_stack(Observations& seen, const std::function<void(std::vector<Frame>&)>& visit) {
  for (SiteSummary& site : seen.sites) visit(site.stack);
  for (ArrivalSite& arrival : seen.arrivals) visit(arrival.site.stack);
  for (WrongResult& wrong : seen.wrong_results) visit(wrong.site.stack);
  for (InexactCalls& calls : seen.inexact) visit(calls.stack);
}

bool can_any_round(const std::vector<UncoveredCalls>& uncovered) {
  return std::ranges::any_of(uncovered, &UncoveredCalls::can_round);
}

void map_value(Mapping& json, Frame& frame) {
  json("function", frame.function);
  json("file", frame.file);
  json("line", frame.line);
  json("module", frame.module);
  json("offset", frame.offset);
}

void map_value(Mapping& json, WorstSum& sum) {
  json("call", sum.call);
  json("element", sum.element);
  json("type", sum.type);
  json("result", sum.result);
  json("exact", sum.exact);
  json("operands", sum.operands);
  json.unless_empty("part", sum.part);
  json.unless_empty("order_ulps", sum.order_ulps);
}

void map_value(Mapping& json, SiteErrors& errors) {
  json("max_ulps", errors.max_ulps);
  json("condition", errors.condition);
  json("movable_digits", errors.movable_digits);
  json("ranks_agree", errors.ranks_agree);
  json("beyond_rounding", errors.beyond_rounding);
  json("not_finite", errors.not_finite);
  json("histogram", errors.histogram);
  json.unless_empty("histogram_shares", errors.histogram_shares);
  json("worst", errors.worst);
  json("most_movable", errors.most_movable);
}

void map_value(Mapping& json, SiteChecks& checks) {
  json("max_ulps", checks.max_ulps);
  json("can_move", checks.can_move);
  json("ranks_agree", checks.ranks_agree);
  json("beyond_rounding", checks.beyond_rounding);
  json.unless_empty("raw_bytes", checks.has_raw_bytes);
}

void map_value(Mapping& json, SiteSummary& site) {
  json("id", site.id);
  json("call", site.call);
  json("calls", site.calls);
  json("changed_calls", site.changed_calls);
  json("ranks", site.ranks);
  json("many_orders", site.has_many_orders);
  json("min_count", site.min_count);
  json("max_count", site.max_count);
  json("stack", site.stack);
  json.unless_empty("operands", site.kind);
  json.inlined("worst", site.errors);
  json("checks", site.checks);
  if (site.errors || !site.checks) return;
  // Every measured site has these keys, whichever way it was measured.
  json.derived("max_ulps", site.checks->max_ulps);
  json.derived("ranks_agree", site.checks->ranks_agree);
  json.derived("beyond_rounding", site.checks->beyond_rounding);
}

void map_value(Mapping& json, UncoveredCalls& calls) {
  json("call", calls.call);
  json("reason", calls.reason);
  json("can_round", calls.can_round);
  json("calls", calls.calls);
}

void map_value(Mapping& json, DeferredCheck& check) {
  json.as_list(check.site, check.communicator, check.digest, check.ranks_agree);
}

void map_value(Mapping& json, RunConditions& conditions) {
  json("rounding", conditions.rounding);
  json("own_rounding", conditions.has_own_rounding);
  json("threads", conditions.threads);
  json("order_dependent_extreme", conditions.has_order_dependent_extreme);
  json.unless_empty("nan_in_extreme", conditions.has_nan_in_extreme);
  json("replay_broken", conditions.was_replay_broken);
}

void map_value(Mapping& json, ArrivalSite& arrival) {
  json("site", arrival.site);
  json("digest", arrival.digest);
}

void map_value(Mapping& json, WrongResult& wrong) {
  json("site", wrong.site);
  json("call", wrong.call);
  json("got", wrong.got);
  json("expected", wrong.expected);
}

void map_value(Mapping& json, InexactCalls& calls) {
  json("site", calls.site);
  json("call", calls.call);
  json("reason", calls.reason);
  json("calls", calls.calls);
  json("stack", calls.stack);
  json.unless_empty("where", calls.where);
}

void map_value(Mapping& json, Observations& seen) {
  json("sites", seen.sites);
  json("uncovered", seen.uncovered);
  json.unless_empty("traces", seen.traces);
  json.unless_empty("deferred", seen.deferred);
  json("conditions", seen.conditions);
  json.unless_empty("arrivals", seen.arrivals);
  json.unless_empty("wrong_results", seen.wrong_results);
  json.unless_empty("rebuilt", seen.is_rebuilt);
  json.unless_empty("inexact", seen.inexact);
  json.unless_empty("last_site", seen.last_site);
  json.unless_empty("later_launches", seen.later_launches);
}

}  // namespace redscope
