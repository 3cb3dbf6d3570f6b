#pragma once

#include <stdexcept>

#include "analysis/trace/trace_result.hpp"
#include "src/launch/rerun_options.hpp"
#include "src/launch/run_source.hpp"

// The folder that --keep makes and --from reads. docs/runs.md has its layout.
namespace redscope {

/// Throws a UserError unless the folder is new or empty.
void require_room_to_keep(const std::string& folder);

/// Makes the folder, and saves the launch line and the rules.
void start_keeping(const RerunOptions& options);

/// Of the run with this number, from 1.
std::filesystem::path kept_run_folder(const std::filesystem::path& folder, std::size_t number);

/// A run that was interrupted has no document.
bool is_finished_run(const std::filesystem::path& folder);

/// Adds a run's documents to its folder, and hides the launch line's secrets in its texts.
void keep_run(RunOutput& output);

/// What the command that kept the runs was given.
struct KeptCommand : Result {
  KeptCommand() : Result{"runs"} {}

  std::string made_by;  ///< such as "explain"
  std::vector<std::string> command;
  std::vector<std::string> over;
  Selection selection;
  bool is_planned = false;
  std::vector<std::string> launch_options;  ///< for the runs that are still to be made
};

KeptCommand read_kept_command(const std::string& folder);

/// The recordings are too large to keep, so only what they showed is.
void keep_trace(const std::string& folder, const TraceResult& trace);
std::optional<TraceResult> read_kept_trace(const std::string& folder);

/// A run is needed that was not kept. The message describes it.
class MissingRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives each kept run once, to the first request that it fits.
class KeptRuns : public RunSource {
 public:
  explicit KeptRuns(const std::string& folder);

  void run(std::span<const RunRequest> requests, const Take& take) override;

 private:
  std::vector<RunOutput> unused_;
};

}  // namespace redscope
