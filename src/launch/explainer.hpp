#pragma once

#include <deque>

#include "analysis/verdict/judge.hpp"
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
    std::size_t index = 0;  ///< among the values of --over
    std::string name;       ///< such as "with 4"
    std::vector<std::string> programs = {};
    std::uint64_t clock_reads = 0;
    InterposerSettings steady = {};   ///< under which its runs repeat
    const JudgedRun* base = nullptr;  ///< a run under `steady`
  };

  [[nodiscard]] InterposerSettings recording(std::size_t index) const;
  [[nodiscard]] SettingRuns& runs_of(const Setting& setting);
  const JudgedRun& keep(FinishedRun finished, const InterposerSettings& how);
  const JudgedRun* run(const Setting& setting, const InterposerSettings& how);
  const JudgedRun* run_directed(const Setting& setting, const InterposerSettings& how);
  std::vector<InterposerSettings> repeats_of(const Setting& setting);
  std::vector<InterposerSettings> experiments_on(const Setting& setting, InterposerSettings how);
  void foresee_runs();
  [[nodiscard]] bool has_noise(const SettingRuns& runs) const;

  // The experiments, in their order. explainer_causes.cpp has those that find a cause.
  void take_first_runs();
  void repeat(const Setting& setting);
  void hold_still(Setting& setting);
  bool depends_on_date(const Setting& setting);
  RoundedRuns round_both_ways(const Setting& setting, std::uint64_t after);
  void repeat_jumped_run();
  void round_late();
  void try_ordered_extremes();
  void find_causes();
  void note_builds();
  void make_experiments();
  void make_runs_for_other_rules();

  // explainer_trace.cpp
  [[nodiscard]] std::size_t setting_to_trace(const Decision& decision) const;
  TraceResult trace(const Decision& decision);
  void add_trace(ExplainResult& result);

  void add_failures();
  [[nodiscard]] Baseline baseline() const;

  RerunOptions options_;
  RunSource& source_;
  std::optional<Reruns> reruns_;
  std::vector<Setting> settings_;     // whose first run ended well, as in `experiments_`
  std::vector<std::uint64_t> ranks_;  // of every setting
  bool is_traced_ = true;             // in every setting that ended well
  std::deque<JudgedRun> runs_;
  std::map<const JudgedRun*, InterposerSettings> hows_;
  std::map<std::string, std::vector<Frame>> stacks_;  // named, by site
  Experiments experiments_;
  std::optional<Judge> judge_;
  std::vector<Ground> grounds_;
  std::set<Cause> causes_;
  std::vector<SiteSummary> arrival_sites_;
};

/// How `explain` observes a run.
InterposerSettings traced_settings();

InterposerSettings with_exact_sums(InterposerSettings settings);

}  // namespace redscope
