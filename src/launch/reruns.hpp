#pragma once

#include <span>
#include <utility>

#include "analysis/compare/variation.hpp"
#include "analysis/compare/vary_result.hpp"
#include "src/launch/outputs/read_outputs.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/restarts.hpp"
#include "src/launch/run_journal.hpp"
#include "src/launch/run_source.hpp"
#include "support/progress.hpp"

namespace redscope {

/// A limit on the runs that go to telling noise of few digits from an effect of order.
inline constexpr std::size_t kMostExtraControls = 16;

/// How a run ended, and how far it got.
struct RunEnding {
  std::size_t setting = 0;
  std::string words;          ///< empty for success
  std::optional<int> status;  ///< none if it was stopped
  std::uint64_t calls = 0;
  bool is_cut_short = false;
  bool is_crash = false;
  bool is_directed = false;
  bool is_plain = false;  ///< it is observed, with nothing held still
};

/// Takes run after run of the user's launch line, and compares the outputs of each with the
/// first's.
class Reruns {
 public:
  /// Makes a run under the machine's clock, and then the first run of each setting, which must be
  /// an ordinary one. If a controlled clock changes what the program does, no run gets one.
  Reruns(const RerunOptions& options, RunSource& source,
         const std::vector<InterposerSettings>& firsts);

  /// Why perturbing can show nothing; empty if it can. Only then is there a reference.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] const ReferenceRun& reference() const { return *reference_; }

  [[nodiscard]] const std::string& first_ending() const { return first_ending_; }

  FinishedRun take_first(std::size_t setting) { return std::move(firsts_[setting]); }

  /// The first setting's run under the machine's clock, unless that is its first run.
  std::optional<FinishedRun> take_real() { return std::exchange(real_, std::nullopt); }

  [[nodiscard]] const std::vector<RunEnding>& endings() const { return endings_; }

  struct Retimed {
    std::vector<InterposerSettings> hows;
    std::vector<FinishedRun> runs;
  };

  /// Two runs under a longer tick, each at another date. None if the program then does other work
  /// than the `calls` of its first run, which read the clock `reads` times.
  Retimed retime(const InterposerSettings& how, std::size_t setting, std::uint64_t reads,
                 std::uint64_t calls);

  /// As RunSource has it, and for the runs that `retime` usually makes.
  void foresee(const InterposerSettings& how, std::size_t setting);
  void foresee_retimed(const InterposerSettings& how, std::size_t setting, std::uint64_t reads);

  /// Tells a Variation what the clock changes, and gives it those runs as repeats of the first.
  /// `same_ticks` are runs under the first run's clock.
  void learn_clock_effects(Variation& variation, const std::vector<const Reading*>& same_ticks);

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

  /// For a run whose outputs and ending are no evidence.
  RunOutput run_apart(RunRequest request);

  /// Makes such a run if there has been none, only for --keep to keep it.
  void have_made(RunRequest request);

  /// The search is over, and need not be taken up again.
  void drop_journal();

  /// Fills in what was run, compared and covered.
  void describe(RerunResult& result) const;

  /// Adds what `check` needs, if it is to be saved. Files of variables go to a folder beside
  /// `json`.
  void complete(Baseline& baseline, const std::string& json);

 private:
  [[nodiscard]] InterposerSettings with_clock(InterposerSettings how);
  RunOutput make(const InterposerSettings& how, std::size_t setting);
  RunOutput make_first(const InterposerSettings& how, const RunOutput& real);
  void count(const RunOutput& output);
  [[nodiscard]] std::string obstacle_in(const RunOutput& first) const;
  [[nodiscard]] SelectedFiles select(const RunOutput& output) const;
  [[nodiscard]] NamesOfRun names_in(const SelectedFiles& selected, const RunOutput& output) const;
  void make_reference(const std::vector<RunOutput>& firsts);
  void find_restarts(std::vector<RunOutput>& firsts);
  void leave_out_checkpoints(RunOutput& output) const;
  [[nodiscard]] Outputs outputs_of(const RunOutput& output) const;
  void list_what_is_left_out(const RunOutput& output, const SelectedFiles& selected);
  Reading compare(RunOutput& output);
  FinishedRun read(RunOutput output);
  [[nodiscard]] std::optional<bool> follows_reductions();

  const RerunOptions& options_;
  RunSource& source_;
  const InterposerSettings ordinary_;
  std::vector<FinishedRun> firsts_;
  std::optional<FinishedRun> real_;
  std::vector<RunEnding> endings_;
  bool has_controlled_clock_ = true;
  std::map<std::string, std::uint64_t> dates_;  // the next one, by description
  Observations seen_;
  std::string first_ending_;
  std::string obstacle_;
  std::optional<ReferenceRun> reference_;
  std::map<std::size_t, Restart> restarts_;  // by setting
  std::set<std::string> checkpoints_;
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
