#pragma once

#include "analysis/compare/reference_run.hpp"
#include "analysis/observation/interposed_run.hpp"

namespace redscope {

/// A run's reductions, and how its outputs differ from the first run's.
struct JudgedRun {
  InterposedRun observed;
  Reading reading = {};

  [[nodiscard]] RunConditions conditions() const {
    return observed.seen.conditions.value_or(RunConditions());
  }
};

/// Runs that differ only in how the processor rounds.
struct RoundedRuns {
  const JudgedRun* nearest = nullptr;
  const JudgedRun* up = nullptr;    ///< null where there is none that counts
  const JudgedRun* down = nullptr;  ///< or toward zero
};

/// The runs of one setting that ended well. They must stay where they are.
struct SettingRuns {
  const JudgedRun* first = nullptr;
  std::vector<const JudgedRun*> retimed = {};  ///< under another tick, each at another date
  std::vector<const JudgedRun*> repeats = {};  ///< under the first run's tick
  const JudgedRun* real = nullptr;             ///< under the machine's clock
  RoundedRuns rounded = {};
  RoundedRuns rounded_late = {};  ///< whose mode starts after the call `Experiments::late_from`
  bool is_noisy = false;          ///< its ordinary runs differ in what they compute
  bool is_steady = true;          ///< `rounded.nearest` was seen to repeat

  /// Those that the user might have made.
  [[nodiscard]] std::vector<const JudgedRun*> ordinary() const {
    std::vector<const JudgedRun*> all{first};
    all.insert(all.end(), retimed.begin(), retimed.end());
    all.insert(all.end(), repeats.begin(), repeats.end());
    if (real != nullptr) all.push_back(real);
    return all;
  }
};

struct Experiments {
  /// The outputs of the first setting's first run; null if only reductions are compared.
  const ReferenceRun* reference = nullptr;
  std::vector<SettingRuns> settings;
  std::optional<std::size_t> late_from;

  [[nodiscard]] const JudgedRun& first() const { return *settings[0].first; }

  [[nodiscard]] std::vector<const JudgedRun*> ordinary_runs() const {
    std::vector<const JudgedRun*> all;
    for (const SettingRuns& setting : settings) {
      for (const JudgedRun* run : setting.ordinary()) all.push_back(run);
    }
    return all;
  }
};

}  // namespace redscope
