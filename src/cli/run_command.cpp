// Makes one of the runs that `explain --plan` has asked for.

#include <fmt/core.h>

#include "src/cli/commands.hpp"
#include "src/launch/live_runs.hpp"
#include "src/launch/planned_runs.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

struct RunOptions {
  RerunOptions reruns{"run"};
  std::string folder;
};

Status make_run(RunOptions given) {
  if (given.reruns.command.empty()) throw UserError("give the command to run after --");
  const std::filesystem::path folder =
      given.folder.substr(0, given.folder.find_last_not_of('/') + 1);
  const RunRequest request = PlannedRun::read(folder).request_for(folder);
  if (is_finished_run(folder))
    throw UserError(fmt::format("{} has been made; remove it to make it again", given.folder));
  std::filesystem::remove_all(folder);  // what a job that was killed has left
  if (!request.how->record_arrivals.empty())
    std::filesystem::create_directory(request.how->record_arrivals);
  given.reruns.keep = folder.parent_path();
  given.reruns.is_planned = true;
  LiveRuns runs(given.reruns);
  const RunOutput output = runs.run_one(request);
  for (const std::string& remark : runs.remarks()) tell(remark);
  if (!output.ending.empty())
    tell(fmt::format("The program ended with {}, which explain will judge.", output.ending));
  return Status::fine;
}

}  // namespace

Command run_command(CommandLine options) {
  const auto given = std::make_shared<RunOptions>();
  options.text("RUN", given->folder, "The run's folder, as explain has printed it");
  options.required("RUN");
  given->reruns.declare_launch(options);
  options.examples("  redscope run runs/run-001 -- mpirun -np 4 ./app ARGS");
  return [given](const Job&) { return make_run(*given); };
}

}  // namespace redscope
