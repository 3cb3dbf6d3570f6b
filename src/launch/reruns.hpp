#pragma once

#include <span>

#include "analysis/compare/vary_result.hpp"
#include "src/launch/outputs/read_outputs.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/run_journal.hpp"
#include "src/launch/run_source.hpp"
#include "support/progress.hpp"

namespace redscope {

/// A limit on the runs that go to telling a timer of few digits from a result.
inline constexpr std::size_t kMostExtraControls = 16;

/// Takes run after run of the user's launch line, and compares the outputs of each with the
/// first's.
class Reruns {
 public:
  /// Makes the first run of each setting. These must be ordinary ones.
  Reruns(const RerunOptions& options, RunSource& source,
         const std::vector<InterposerSettings>& firsts);

  /// Why perturbing can show nothing; empty if it can. Only then is there a reference.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] const ReferenceRun& reference() const { return *reference_; }

  [[nodiscard]] const std::string& first_ending() const { return first_ending_; }

  FinishedRun take_first(std::size_t setting) { return std::move(firsts_[setting]); }

  /// In all runs so far.
  [[nodiscard]] const Observations& seen() const { return seen_; }

  /// From now on, saves each run in a folder below `parent`, and takes those that an interrupted
  /// search saved. They hold only if the options, the sites and the first run's outputs are the
  /// same.
  void keep_journal(const std::filesystem::path& parent);
  [[nodiscard]] std::uint64_t resumed() const { return resumed_; }

  void expect(std::size_t more_runs) { source_.expect(more_runs); }

  /// Passes each run to `take`, in the order given. With --jobs, several go on at a time.
  void run(std::span<const InterposerSettings> hows,
           const std::function<void(std::size_t, FinishedRun)>& take, std::size_t setting = 0);
  FinishedRun run(const InterposerSettings& how, std::size_t setting = 0);

  /// Makes such runs until there have been `count`, only for --keep to keep them.
  void have_made(const RunRequest& request, std::size_t count = 1);

  /// The last run, which repeats the first.
  FinishedRun finish();

  /// Fills in what was run, compared and covered.
  void describe(RerunResult& result) const;

  /// Adds what `check` needs, if it is to be saved. Files of variables go to a folder beside
  /// `json`.
  void complete(Baseline& baseline, const std::string& json);

 private:
  void count(const RunOutput& output);
  [[nodiscard]] std::string obstacle_in(const RunOutput& first) const;
  [[nodiscard]] SelectedFiles select(const RunOutput& output) const;
  [[nodiscard]] NamesOfRun names_in(const SelectedFiles& selected, const RunOutput& output) const;
  void make_reference(const std::vector<RunOutput>& firsts);
  void list_what_is_left_out(const RunOutput& output, const SelectedFiles& selected);
  Reading compare(RunOutput& output);
  FinishedRun read(RunOutput output);
  [[nodiscard]] std::optional<bool> follows_reductions();

  const RerunOptions& options_;
  RunSource& source_;
  const InterposerSettings ordinary_;
  std::vector<FinishedRun> firsts_;
  Observations seen_;
  std::string first_ending_;
  std::string obstacle_;
  std::optional<ReferenceRun> reference_;
  std::optional<RunJournal> journal_;
  std::optional<FailedRun> failed_run_;
  std::vector<std::string> output_names_;
  std::vector<std::string> not_compared_;
  std::vector<std::string> appended_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> made_;  // by setting and description
  std::uint64_t launches_ = 0;
  std::uint64_t resumed_ = 0;
};

}  // namespace redscope
