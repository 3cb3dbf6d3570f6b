#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/compare/blame_result.hpp"
#include "src/cli/reruns.hpp"

namespace redscope {

/// Finds the sites whose order moves a program's output. A site that is not being tried keeps one
/// legal order, so that runs repeat whatever the library does. A seed gives a call the same tree
/// whichever other sites are perturbed.
class CulpritSearch {
 public:
  using Sites = std::vector<std::string>;

  /// Nothing is perturbed, and the `fixed` sites are exact.
  static InterposerSettings baseline(const RerunOptions& options, const Sites& fixed);

  /// The variation's reference is a run of the baseline with nothing fixed.
  CulpritSearch(const RerunOptions& options, Reruns& reruns, Variation variation)
      : options_(options), reruns_(reruns), variation_(std::move(variation)) {}

  BlameOutcome run();

  [[nodiscard]] const std::vector<Culprit>& culprits() const { return culprits_; }
  [[nodiscard]] std::uint64_t confirming_orders() const {
    return std::max<std::uint64_t>(2 * options_.runs, 12);
  }

 private:
  [[nodiscard]] Sites fixed_sites() const;

  /// Perturbs `sites`, or with none every site that is not fixed.
  Reading try_order(std::uint64_t order, const Sites& sites, const Sites& fixed);

  /// How far the watched spots differ; 0 if they do not.
  [[nodiscard]] double distance(const Reading& a, const Reading& b) const;

  void find_what_moves();
  std::optional<std::uint64_t> order_that_moves(const Reading& steady);
  std::optional<SiteSummary> bisect(std::uint64_t order, const Reading& steady);
  void measure(Culprit& culprit);

  const RerunOptions& options_;
  Reruns& reruns_;
  Variation variation_;
  std::set<Spot> watched_;
  std::vector<Culprit> culprits_;
  std::uint64_t next_order_ = 0;
};

}  // namespace redscope
