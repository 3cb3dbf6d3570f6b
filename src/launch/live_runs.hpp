#pragma once

#include <deque>

#include "src/launch/captured_run.hpp"
#include "src/launch/folders/run_folder.hpp"
#include "src/launch/harm_check.hpp"
#include "src/launch/piped_input.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/run_source.hpp"
#include "src/launch/time_limits.hpp"
#include "support/progress.hpp"

namespace redscope {

/// Runs the user's launch line, each time in a folder that starts as the user's was. Ctrl-C,
/// SIGTERM and SIGHUP end the runs, and throw Interrupted.
class LiveRuns : public RunSource {
 public:
  explicit LiveRuns(const RerunOptions& options);

  void run(std::span<const RunRequest> requests, const Take& take) override;
  void release(const RunOutput& output) override;
  void expect(std::size_t more_runs) override { expected_ = ended_ + more_runs; }
  [[nodiscard]] std::filesystem::path shared_folder(const std::string& name) const override;
  [[nodiscard]] std::vector<std::string> remarks() const override;

 private:
  struct Launch {
    std::size_t index = 0;
    std::optional<double> time_limit;  ///< in place of the default
    RunOutput output;
    std::unique_ptr<CapturedRun> job;
    std::uint64_t activity = 0;  ///< as it was at the second `looked_at`
    double looked_at = 0;
    double active_at = 0;
  };

  RunFolder& prepared_folder(std::size_t slot);
  Launch start(const RunRequest& request, std::size_t index, std::size_t slot);
  [[nodiscard]] Variables variables_for(const RunRequest& request, std::size_t slot) const;
  double time_limit_of(Launch& launch, const RunFolder& folder) const;
  [[nodiscard]] double usual_limit(std::size_t setting, double active_at) const;
  std::optional<std::string> poll(CapturedRun& job, double time_limit);
  std::string run_test(const RunOutput& output, const RunFolder& folder);
  bool conclude(RunOutput& output, RunFolder& folder);
  void keep_files(const std::vector<Write>& writes, GuardNotes& notes, RunOutput& output) const;

  const RerunOptions& options_;
  const std::string home_ = std::filesystem::current_path();
  const RunStore store_{place_for_runs(home_, options_.run_in)};
  std::optional<ScratchFolder> mpi_folders_;  // of jobs that run at once
  const std::vector<std::string> direct_;
  Snapshot snapshot_{home_, store_.path() / "snapshot", direct_};
  HarmCheck harm_check_{snapshot_, options_, direct_};
  std::deque<RunFolder> folders_;  // one for each of --jobs
  Progress progress_{"running", true};
  TimeLimits time_limits_{options_.jobs};
  PipedInput input_{store_.path() / "input"};
  std::size_t started_ = 0;
  std::size_t ended_ = 0;
  std::size_t expected_ = 1;
};

}  // namespace redscope
