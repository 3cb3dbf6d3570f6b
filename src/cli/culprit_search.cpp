#include "src/cli/culprit_search.hpp"

#include <cmath>

namespace redscope {

InterposerSettings CulpritSearch::baseline(const RerunOptions& options, const Sites& fixed) {
  InterposerSettings settings = options.perturbing(0);
  settings.reducer = "canon";
  settings.fixed_sites = fixed;
  settings.lists_sites = true;
  return settings;
}

CulpritSearch::Sites CulpritSearch::fixed_sites() const {
  Sites sites;
  for (const Culprit& culprit : culprits_) sites.push_back(culprit.site.id);
  return sites;
}

Reading CulpritSearch::try_order(std::uint64_t order, const Sites& sites, const Sites& fixed) {
  InterposerSettings settings = options_.perturbing(order);
  settings.sites = sites;
  settings.fixed_sites = fixed;
  settings.elsewhere = "canon";
  settings.lists_sites = true;
  return variation_.read(reruns_.run(settings, 0));
}

double CulpritSearch::distance(const Reading& a, const Reading& b) const {
  double largest = 0;
  for (const Spot& spot : watched_) {
    const auto [ours, theirs] =
        std::pair(variation_.value_in(a, spot), variation_.value_in(b, spot));
    if (ours == theirs) continue;
    const auto [x, y] = std::pair(printed_value(ours), printed_value(theirs));
    const double change = std::abs(x - y) / std::max(std::abs(x), std::abs(y));
    largest = std::max(largest, spot.kind == Spot::Kind::number && change > 0 ? change : 1);
  }
  return largest;
}

void CulpritSearch::find_what_moves() {
  variation_.add_order({}, variation_.read(reruns_.run(baseline(options_, {}), 0)));
  // It takes more orders to say that nothing moves than to see what does.
  for (std::uint64_t order = 0; order < (watched_.empty() ? confirming_orders() : options_.runs);
       ++order) {
    Reading reading = try_order(order, {}, {});
    variation_.add_order(std::move(reading), try_order(order, {}, {}));
    watched_ = variation_.moved();
  }
  const auto run_again = [&](std::size_t order) {  // the baseline was added first
    InterposerSettings settings =
        order == 0 ? baseline(options_, {}) : options_.perturbing(order - 1);
    settings.lists_sites = true;
    return reruns_.run(settings, 0);
  };
  variation_.settle_doubts(run_again, kMostExtraControls);
  watched_ = variation_.moved();
}

std::optional<std::uint64_t> CulpritSearch::order_that_moves(const Reading& steady) {
  // The order that moved last comes first, since it may well move more.
  for (std::uint64_t tried = 0; tried < confirming_orders(); ++tried, ++next_order_) {
    if (distance(try_order(next_order_, {}, fixed_sites()), steady) > 0) return next_order_;
  }
  return std::nullopt;
}

/// Finds the shortest start of the list of sites that moves the output. Its last site is a culprit
/// even if it needs the others' help.
std::optional<SiteSummary> CulpritSearch::bisect(std::uint64_t order, const Reading& steady) {
  const Sites fixed = fixed_sites();
  Sites suspects;
  for (const SiteSummary& site : reruns_.seen().sites) {
    if (site.has_many_orders && std::ranges::count(fixed, site.id) == 0)
      suspects.push_back(site.id);
  }
  const auto first_move = [&](std::size_t count) {
    const Sites first(suspects.begin(), suspects.begin() + static_cast<std::ptrdiff_t>(count));
    return distance(try_order(order, first, fixed), steady) > 0;
  };
  std::size_t too_few = 0;
  std::size_t enough = suspects.size() + 1;  // not yet seen to be so
  while (enough - too_few > 1) {
    const std::size_t middle = (too_few + enough) / 2;
    (first_move(middle) ? enough : too_few) = middle;
  }
  if (enough > suspects.size()) return std::nullopt;
  return *std::ranges::find(reruns_.seen().sites, suspects[enough - 1], &SiteSummary::id);
}

void CulpritSearch::measure(Culprit& culprit) {
  for (; culprit.runs < options_.runs; ++culprit.runs) {
    const double change = distance(try_order(culprit.runs, {culprit.site.id}, {}), {});
    if (change > 0) ++culprit.moved_runs;
    culprit.effect = std::max(culprit.effect, change);
  }
}

BlameOutcome CulpritSearch::run() {
  find_what_moves();
  if (watched_.empty())
    return variation_.is_blind() ? BlameOutcome::only_noise : BlameOutcome::steady;
  Reading steady;
  while (const auto order = order_that_moves(steady)) {
    const std::optional<SiteSummary> site = bisect(*order, steady);
    if (!site) return BlameOutcome::unexplained;
    measure(culprits_.emplace_back(Culprit{*site}));
    steady = variation_.read(reruns_.run(baseline(options_, fixed_sites()), 0));
  }
  return culprits_.empty() ? BlameOutcome::unexplained : BlameOutcome::confirmed;
}

}  // namespace redscope
