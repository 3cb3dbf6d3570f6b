#pragma once

#include <cstdint>
#include <string>

#include "reducers/sampling/tally.hpp"
#include "support/document.hpp"

namespace redscope::study {

/// The tallies of the trials [0, trials) on one array.
struct FinishedTrials {
  std::string key;  ///< names all that the results depend on
  std::uint64_t trials = 0;
  PerFamily<Tally> tallies = {};
};

/// A file of finished trials, from which a study resumes. With an empty path it keeps nothing.
class Checkpoint {
 public:
  struct Contents : Result {
    Contents() : Result{"study-checkpoint", "redscope-study"} {}

    std::vector<FinishedTrials> measurements;
  };

  /// Reads the file if there is one. Throws a UserError if that is damaged or something else.
  Checkpoint(std::string path, const RunRecord& run);

  [[nodiscard]] FinishedTrials load(const std::string& key) const;
  void save(const FinishedTrials& finished);

 private:
  std::string path_;
  Contents contents_;
};

}  // namespace redscope::study
