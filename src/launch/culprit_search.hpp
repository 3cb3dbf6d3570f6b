#pragma once

#include "analysis/compare/blame_result.hpp"
#include "analysis/compare/variation.hpp"
#include "src/launch/reruns.hpp"

namespace redscope {

/// Finds the sites whose order moves a program's output away from that of the library's own order.
/// A seed gives a call the same tree whichever other sites are perturbed.
class CulpritSearch {
 public:
  /// A culprit's effect is measured under `orders_alone` orders.
  CulpritSearch(const RerunOptions& options, Reruns& reruns, std::uint64_t orders_alone);

  /// Ctrl-C ends it early, with the culprits found so far.
  void run(BlameResult& result);

 private:
  using Sites = std::vector<std::string>;

  struct Suspect {
    std::string site;
    std::vector<std::size_t> alone = {};  // its runs, as the variation numbers them
    std::size_t against = 0;              // the steady run when it was found
    std::size_t found_in = 0;
  };

  BlameOutcome search();
  void rank_sites();

  /// Perturbs `sites`, and holds the culprits still.
  [[nodiscard]] InterposerSettings perturbing(std::uint64_t order, const Sites& sites) const;
  [[nodiscard]] InterposerSettings perturbing_all(std::uint64_t order) const;
  [[nodiscard]] InterposerSettings perturbing_none() const;
  [[nodiscard]] Sites without_culprits(Sites sites) const;
  [[nodiscard]] Sites all_sites() const;

  std::size_t add_run(const InterposerSettings& settings, Reading reading);
  std::size_t add_run(const InterposerSettings& settings);

  /// Whether a run differs from the steady one, and would again.
  bool has_moved(std::size_t run);

  std::optional<std::uint64_t> order_that_moves();
  std::vector<Suspect> test_in_groups(std::uint64_t order);
  std::vector<Suspect> bisect(std::uint64_t order);
  void hold_culprits();
  void measure_culprits(std::uint64_t order);
  [[nodiscard]] std::vector<Culprit> ranked_culprits() const;

  const RerunOptions& options_;
  Reruns& reruns_;
  const std::uint64_t orders_alone_;
  const std::uint64_t confirming_orders_;
  Variation variation_;
  std::vector<InterposerSettings> settings_;  // of each run in the variation
  Sites likeliest_first_;
  std::vector<Suspect> culprits_;
  Sites held_;                   // the culprits that the steady run holds still
  std::string base_ = "native";  // the reducer of the sites that are not being tried
  bool holds_exact_ = true;      // or else by `base_`
  std::size_t unperturbed_ = 0;  // the run with `base_` at all sites
  std::size_t steady_ = 0;
  std::set<Spot> repeatable_;  // seen to move in the same way twice
  std::size_t repeats_ = 0;
  std::uint64_t next_order_ = 0;
};

}  // namespace redscope
