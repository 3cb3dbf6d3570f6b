#include "src/launch/culprit_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/observation/frame_names.hpp"

namespace redscope {
namespace {

/// On three ranks, an order gives a call the library's own tree one time in three, and another tree
/// may give the same sum. A site that every other order moves slips through 12 once in 4,096 tries.
constexpr std::uint64_t kFewestConfirmingOrders = 12;

/// Noise that takes two values gets through this many pairs of runs once in 16 tries, and must then
/// also look like a culprit.
constexpr std::size_t kFewestRepeats = 4;

std::vector<std::string> first_of(const std::vector<std::string>& sites, std::size_t count) {
  return {sites.begin(), sites.begin() + static_cast<std::ptrdiff_t>(count)};
}

}  // namespace

CulpritSearch::CulpritSearch(const RerunOptions& options, Reruns& reruns,
                             std::uint64_t orders_alone)
    : options_(options),
      reruns_(reruns),
      orders_alone_(orders_alone),
      confirming_orders_(std::max(2 * options.runs, kFewestConfirmingOrders)),
      variation_(reruns.reference()) {
  settings_.push_back(perturbing_none());
}

InterposerSettings CulpritSearch::perturbing(std::uint64_t order, const Sites& sites) const {
  InterposerSettings settings = options_.perturbing(order);
  settings.sites = sites;
  if (holds_exact_) settings.fixed_sites = held_;
  settings.elsewhere = base_;
  settings.lists_sites = true;
  return settings;
}

InterposerSettings CulpritSearch::perturbing_all(std::uint64_t order) const {
  return perturbing(order, holds_exact_ ? Sites() : without_culprits(all_sites()));
}

InterposerSettings CulpritSearch::perturbing_none() const {
  InterposerSettings settings = perturbing(0, {});
  settings.reducer = base_;
  return settings;
}

CulpritSearch::Sites CulpritSearch::without_culprits(Sites sites) const {
  std::erase_if(sites,
                [&](const std::string& site) { return std::ranges::count(held_, site) > 0; });
  return sites;
}

CulpritSearch::Sites CulpritSearch::all_sites() const {
  Sites sites;
  for (const SiteSummary& site : reruns_.seen().sites) {
    if (site.has_many_orders) sites.push_back(site.id);
  }
  return sites;
}

std::size_t CulpritSearch::add_run(const InterposerSettings& settings, Reading reading) {
  settings_.push_back(settings);
  return variation_.add_order(std::move(reading));
}

std::size_t CulpritSearch::add_run(const InterposerSettings& settings) {
  return add_run(settings, reruns_.run(settings).reading);
}

/// Repeats the ordinary run under `observe`, which tells the sites where nothing can round.
void CulpritSearch::rank_sites() {
  InterposerSettings observing;
  observing.depth = options_.depth;
  observing.trace_calls = 0;
  observing.clock_tick = kClockTick;
  const FinishedRun observed = reruns_.run(observing);
  variation_.add_repeat(0, observed.reading);
  reruns_.learn_clock_effects(variation_, {&observed.reading});
  std::map<std::string, double> weights;  // roughly, the digits that all its calls can move
  for (const SiteSummary& site : observed.seen.sites) {
    const bool can_round =
        !site.errors || site.errors->movable_digits > 0 || site.errors->not_finite;
    weights[site.id] =
        !can_round ? -1 : (site.errors ? site.errors->movable_digits : 0) + std::log10(site.calls);
  }
  likeliest_first_ = all_sites();
  std::erase_if(likeliest_first_, [&](const std::string& site) { return weights[site] < 0; });
  std::ranges::stable_sort(likeliest_first_, std::greater(),
                           [&](const std::string& site) { return weights[site]; });
  if (variation_.is_steady()) return;
  base_ = "canon";  // the library's own order may be what does not repeat
  unperturbed_ = steady_ = add_run(perturbing_none());
  variation_.add_repeat(steady_, reruns_.run(perturbing_none()).reading);
}

bool CulpritSearch::has_moved(std::size_t run) {
  const auto is_repeatable = [&](Spot spot) { return repeatable_.contains(spot); };
  std::vector<Spot> changes = variation_.changes(steady_, run);
  if (changes.empty()) return false;
  if (repeats_ >= kFewestRepeats && std::ranges::any_of(changes, is_repeatable)) return true;
  const auto run_again = [&](std::size_t one) { return reruns_.run(settings_[one]).reading; };
  variation_.add_repeat(run, run_again(run));
  ++repeats_;
  changes = variation_.changes(steady_, run);
  const auto is_doubtful = [&](Spot spot) {
    return variation_.is_short(spot) && !is_repeatable(spot);
  };
  if (!changes.empty() && std::ranges::all_of(changes, is_doubtful)) {
    variation_.settle_doubts(run_again, kMostExtraControls);
    changes = variation_.changes(steady_, run);
    repeatable_.insert(changes.begin(), changes.end());
  }
  std::ranges::remove_copy_if(changes, std::inserter(repeatable_, repeatable_.end()), is_doubtful);
  return !changes.empty();
}

std::optional<std::uint64_t> CulpritSearch::order_that_moves() {
  if (without_culprits(all_sites()).empty() && !holds_exact_) return std::nullopt;
  // The order that moved last comes first, since it may well move more.
  for (const std::uint64_t end = next_order_ + confirming_orders_; next_order_ < end;) {
    reruns_.expect(end - next_order_ + 1);
    std::vector<InterposerSettings> batch;
    while (batch.size() < std::min(options_.jobs, end - next_order_))
      batch.push_back(perturbing_all(next_order_ + batch.size()));
    std::vector<std::size_t> runs;
    reruns_.run(batch, [&](std::size_t i, FinishedRun run) {
      runs.push_back(add_run(batch[i], std::move(run.reading)));
    });
    for (const std::size_t run : runs) {
      if (has_moved(run)) return next_order_;
      ++next_order_;
    }
  }
  return std::nullopt;
}

/// Tries the likeliest sites one by one, and the others in groups that double while nothing moves.
std::vector<CulpritSearch::Suspect> CulpritSearch::test_in_groups(std::uint64_t order) {
  std::vector<Suspect> found;
  Sites pending = without_culprits(likeliest_first_);
  std::size_t size = 1;
  std::size_t moving = 0;  // how many of the first sites are known to hold a culprit; 0 if unknown
  while (!pending.empty()) {
    reruns_.expect(2 * std::bit_width(pending.size()) + confirming_orders_ + 2);
    size = moving > 0 ? std::max<std::size_t>(moving / 2, 1) : std::min(size, pending.size());
    const std::size_t run = add_run(perturbing(order, first_of(pending, size)));
    const bool moves = has_moved(run);
    if (moves && size > 1) {
      moving = size;
      continue;
    }
    if (moves) found.push_back({pending[0], {}, steady_, run});
    if (moves && steady_ == unperturbed_) found.back().alone = {run};
    pending.erase(pending.begin(), pending.begin() + static_cast<std::ptrdiff_t>(size));
    moving = moves || moving == 0 ? 0 : moving - size;
    size = moves ? 1 : 2 * size;
  }
  return found;
}

/// Finds the shortest start of the list of all sites that moves the output. Its last site is a
/// culprit even if it needs the others' help, or could not round in the ordinary run.
std::vector<CulpritSearch::Suspect> CulpritSearch::bisect(std::uint64_t order) {
  const Sites suspects = without_culprits(all_sites());
  std::vector<Suspect> found;
  for (std::size_t too_few = 0, enough = suspects.size() + 1; enough - too_few > 1;) {
    const std::size_t middle = (too_few + enough) / 2;
    const std::size_t run = add_run(perturbing(order, first_of(suspects, middle)));
    const bool moves = has_moved(run);
    if (moves) found = {{suspects[middle - 1], {}, steady_, run}};
    (moves ? enough : too_few) = middle;
  }
  return found;
}

/// Makes the culprits exact, as the cure will. If that alone fails the run, no further culprit
/// could show, so they keep the library's order instead.
void CulpritSearch::hold_culprits() {
  held_.clear();
  for (const Suspect& culprit : culprits_) held_.push_back(culprit.site);
  if (holds_exact_) steady_ = add_run(perturbing_none());
  if (!variation_.reading(steady_).at({}).value_or("").empty()) holds_exact_ = false;
  if (!holds_exact_) steady_ = unperturbed_;
}

void CulpritSearch::measure_culprits(std::uint64_t order) {
  std::vector<InterposerSettings> batch;
  std::vector<Suspect*> owners;
  for (Suspect& culprit : culprits_) {
    for (std::uint64_t run = culprit.alone.size(); run < orders_alone_; ++run) {
      batch.push_back(perturbing(order + run, {culprit.site}));
      batch.back().fixed_sites.clear();
      owners.push_back(&culprit);
    }
  }
  reruns_.run(batch, [&](std::size_t i, FinishedRun run) {
    owners[i]->alone.push_back(add_run(batch[i], std::move(run.reading)));
  });
}

BlameOutcome CulpritSearch::search() {
  rank_sites();
  while (const auto order = order_that_moves()) {
    std::vector<Suspect> found = test_in_groups(*order);
    if (found.empty()) found = bisect(*order);
    if (found.empty()) return BlameOutcome::unexplained;
    culprits_.insert(culprits_.end(), found.begin(), found.end());
    measure_culprits(*order);
    hold_culprits();
  }
  return BlameOutcome::confirmed;
}

std::vector<Culprit> CulpritSearch::ranked_culprits() const {
  std::vector<Culprit> ranked;
  std::vector<SiteSummary> sites;
  for (const Suspect& suspect : culprits_) {
    if (variation_.changes(suspect.against, suspect.found_in).empty()) continue;  // it was noise
    sites.push_back(*std::ranges::find(reruns_.seen().sites, suspect.site, &SiteSummary::id));
    sites.back().changed_calls.reset();
    Culprit& culprit = ranked.emplace_back(Culprit{{}, suspect.alone.size()});
    for (const std::size_t run : suspect.alone) {
      const double change = variation_.largest_change(unperturbed_, run);
      if (change > 0) ++culprit.moved_runs;
      culprit.effect = std::max(culprit.effect, change);
    }
  }
  name_frames(sites);
  for (std::size_t i = 0; i < sites.size(); ++i) ranked[i].site = sites[i];
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Culprit& c) { return std::pair(c.effect, c.moved_runs); });
  return ranked;
}

void CulpritSearch::run(BlameResult& result) {
  try {
    const BlameOutcome outcome = search();
    reruns_.drop_journal();
    result.outcome = outcome;
  } catch (const Interrupted&) {
    result.outcome = BlameOutcome::interrupted;
  }
  result.confirming_orders = confirming_orders_;
  result.culprits = ranked_culprits();
  result.ending = reruns_.reference().outputs().ending;
  result.cure_fails = !holds_exact_;
  result.noise = variation_.noise();
  result.resumed = reruns_.resumed();
  if (result.outcome != BlameOutcome::confirmed || !result.culprits.empty()) return;
  result.outcome = !result.noise.empty() || variation_.is_blind() ? BlameOutcome::only_noise
                   : variation_.is_steady()                       ? BlameOutcome::steady
                                                                  : BlameOutcome::unexplained;
}

}  // namespace redscope
