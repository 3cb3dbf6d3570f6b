#pragma once

#include <span>

#include "analysis/compare/vary_result.hpp"
#include "src/launch/captured_run.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/run_folders.hpp"
#include "src/launch/run_journal.hpp"
#include "support/progress.hpp"

namespace redscope {

/// A limit on the runs that go to telling a timer of few digits from a result.
inline constexpr std::size_t kMostExtraControls = 16;

/// Runs the user's launch line under the interposer again and again, and compares each run's
/// outputs with the first's. Ctrl-C, SIGTERM and SIGHUP end the runs, and throw Interrupted.
class Reruns {
 public:
  /// Makes the first run, which must be an ordinary one. `expected` is for the progress line.
  Reruns(const RerunOptions& options, const InterposerSettings& ordinary, std::size_t expected);
  ~Reruns();
  Reruns(const Reruns&) = delete;
  Reruns& operator=(const Reruns&) = delete;

  /// Why perturbing can show nothing; empty if it can. Only then is there a reference.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] const ReferenceRun& reference() const { return *reference_; }

  [[nodiscard]] const std::string& first_ending() const { return first_ending_; }

  /// Whether the first run wrote a file, as far as we saw.
  [[nodiscard]] bool writes_files() const { return writes_files_; }

  FinishedRun take_first() { return std::move(first_); }

  /// For the runs from now on.
  void use_command(std::vector<std::string> command) { command_ = std::move(command); }

  /// In all runs so far.
  [[nodiscard]] const Observations& seen() const { return seen_; }

  /// From now on, saves each run, and takes those that an interrupted search saved. They hold only
  /// if the options, the sites and the first run's outputs are the same.
  void keep_journal();
  [[nodiscard]] std::uint64_t resumed() const { return resumed_; }

  void expect(std::size_t more_runs) { expected_ = launches_ + more_runs; }

  /// Passes each run to `take`, in the order given. With --jobs, several go on at a time.
  void run(std::span<const InterposerSettings> settings,
           const std::function<void(std::size_t, FinishedRun)>& take);
  FinishedRun run(const InterposerSettings& settings);

  /// The last run, an ordinary one, whose files the user's folder is left with.
  FinishedRun finish();

  /// Fills in what was run, compared and covered.
  void describe(RerunResult& result) const;

  /// Adds what `check` needs of the files. Those of variables go to a folder beside `json`.
  void complete(Baseline& baseline, const std::string& json) const;

 private:
  struct Launch;

  std::unique_ptr<Launch> launch(InterposerSettings settings, const std::filesystem::path& folder,
                                 std::size_t slot);
  std::optional<std::string> poll(CapturedRun& run);
  std::string wait_for(CapturedRun& run);
  FinishedRun conclude(Launch& launch, std::string& ending);
  FinishedRun read(Launch& launch, std::string ending);
  void make_reference(Launch& first, const std::string& ending,
                      const std::vector<WrittenFile>& files);

  const RerunOptions& options_;
  const InterposerSettings ordinary_;
  std::vector<std::string> command_ = options_.command;
  FinishedRun first_;
  RunFolders folders_{options_.selection};
  Progress progress_{"running", true};
  Observations seen_;
  std::string first_ending_;
  std::string obstacle_;
  std::optional<ReferenceRun> reference_;
  std::optional<RunJournal> journal_;
  std::vector<std::string> output_names_;
  std::vector<std::string> not_compared_;
  std::uint64_t launches_ = 0;  // that have ended
  std::uint64_t resumed_ = 0;
  std::uint64_t expected_;
  bool writes_files_ = false;
  bool has_report_ = false;
  bool is_folder_perturbed_ = false;
  double time_limit_;
};

}  // namespace redscope
