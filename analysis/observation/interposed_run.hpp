#pragma once

#include "analysis/observation/observations.hpp"
#include "support/document.hpp"

namespace redscope {

/// What `observe`, `perturb` and `fix` all save.
struct InterposedRun : Result {
  Observations seen;
  std::optional<std::uint64_t> only_rank;  ///< if the run ended early: whose view this is
  bool is_unfinished = false;  ///< saved at start-up, and not replaced since: it holds nothing
};

struct ObserveResult : InterposedRun {};

/// Also of `fix`, which is `perturb` by the exact reducer.
struct PerturbResult : InterposedRun {
  struct Flip {
    std::string target;
    std::uint64_t call = 0;
    std::uint64_t rank = 0;
    bool has_struck = false;
    std::uint64_t element = 0;
    std::uint64_t bit = 0;
  };

  std::string reducer;
  std::string elsewhere;
  std::vector<std::string> chosen_sites;
  std::vector<std::string> fixed_sites;
  std::optional<Flip> flip = {};

  /// Says which of the named sites the run never came to; empty if it came to all.
  [[nodiscard]] std::string unreached_sites() const;
};

void map_value(Mapping& json, ObserveResult& result);
void map_value(Mapping& json, PerturbResult& result);

/// Throws a UserError unless the file holds a result of `observe`.
ObserveResult read_observed(const std::string& path);

}  // namespace redscope
