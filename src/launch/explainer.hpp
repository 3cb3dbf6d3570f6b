#pragma once

#include <deque>

#include "analysis/compare/judge.hpp"
#include "src/launch/reruns.hpp"

namespace redscope {

/// Makes the runs that tell rounding from a bug, and one cause of rounding from another.
class Explainer {
 public:
  /// Without `options.over`, a run is held against the next.
  Explainer(const RerunOptions& options, RunSource& source);

  /// `json` is where the result will be saved, if anywhere.
  void explain(ExplainResult& result, const std::string& json);

 private:
  struct Setting {
    std::string name;  // such as "with 4"
    std::size_t index = 0;
    InterposerSettings steady = {};  // under which its runs repeat
    const JudgedRun* plain = nullptr;
    const JudgedRun* repeat = nullptr;
    const JudgedRun* base = nullptr;  // a run under `steady`
  };

  [[nodiscard]] InterposerSettings recording(std::size_t setting) const;
  JudgedRun& keep(FinishedRun finished);
  JudgedRun& run(const Setting& setting, const InterposerSettings& how);
  const JudgedRun& add_ordinary(const Setting& setting, const JudgedRun& made);
  void run_all_settings();
  void hold_still(std::size_t index);
  void measure_yardstick(const Setting& setting);
  void try_ordered_extremes(ExplainResult& result);
  void find_causes(ExplainResult& result);
  void reach_verdict(ExplainResult& result);
  void make_runs_for_other_rules();
  void temper(ExplainResult& result) const;
  [[nodiscard]] Baseline baseline() const;

  std::vector<Setting> settings_;
  RerunOptions options_;
  std::set<std::string> setting_words_;
  RunSource& source_;
  std::optional<Reruns> reruns_;
  std::optional<Judge> judge_;
  std::deque<JudgedRun> runs_;
  std::vector<const JudgedRun*> ordinary_;
  std::vector<RoundedRuns> rounded_;
  std::set<Cause> causes_;
  std::vector<SiteSummary> arrival_sites_;
  std::vector<std::string> failures_;          // of ordinary runs
  std::vector<std::string> yardstick_faults_;  // why a directed run is not used
  std::string unsteady_;                       // the setting whose runs nothing makes repeat
};

}  // namespace redscope
