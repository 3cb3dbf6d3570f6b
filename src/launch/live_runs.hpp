#pragma once

#include <deque>

#include "src/launch/captured_run.hpp"
#include "src/launch/folders/run_folder.hpp"
#include "src/launch/harm_check.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/run_source.hpp"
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
    double time_limit = 0;
    RunOutput output;
    std::unique_ptr<CapturedRun> job;
  };

  RunFolder& prepared_folder(std::size_t slot);
  Launch start(const RunRequest& request, std::size_t index, std::size_t slot);
  std::optional<std::string> poll(CapturedRun& job, double time_limit);
  std::string run_test(const RunOutput& output, const RunFolder& folder);
  bool conclude(RunOutput& output, RunFolder& folder);
  void keep_files(const std::vector<Write>& writes, GuardNotes& notes, RunOutput& output) const;

  const RerunOptions& options_;
  const std::string home_ = std::filesystem::current_path();
  const RunStore store_{place_for_runs(home_, options_.run_in)};
  const std::vector<std::string> direct_;
  Snapshot snapshot_{home_, store_.path() / "snapshot", direct_};
  HarmCheck harm_check_{snapshot_, options_, direct_};
  std::deque<RunFolder> folders_;  // one for each of --jobs
  Progress progress_{"running", true};
  double time_limit_;
  std::size_t started_ = 0;
  std::size_t ended_ = 0;
  std::size_t expected_ = 1;
};

}  // namespace redscope
