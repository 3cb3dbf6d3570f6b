#pragma once

#include "analysis/observation/observations.hpp"
#include "support/document.hpp"

namespace redscope {

/// How much an unfinished run has saved.
struct SavedProgress {
  std::uint64_t id = 0;  ///< names the folder of its RunParts
  double seconds = 0;    ///< from MPI_Init to the last summary
  std::vector<std::uint64_t> ranks = {};
};

/// What `observe`, `perturb` and `fix` all save.
struct InterposedRun : Result {
  Observations seen;
  /// The rank that ended the run early. Without `progress`, all that is seen is that rank's.
  std::optional<std::uint64_t> only_rank;
  bool is_unfinished = false;
  std::optional<SavedProgress> progress = {};

  [[nodiscard]] bool has_ended_early() const { return is_unfinished || only_rank; }
};

struct ObserveResult : InterposedRun {
  bool traces_only_float_sums = false;  ///< so `diff` leaves out another run's other calls
};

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

void map_value(Mapping& json, InterposedRun& result);  ///< the keys that all three have
void map_value(Mapping& json, ObserveResult& result);
void map_value(Mapping& json, PerturbResult& result);

/// With its parts, if it is unfinished. Throws a UserError unless it is a result of `observe`.
ObserveResult read_observed(const std::string& path);

}  // namespace redscope
