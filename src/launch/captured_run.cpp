#include "src/launch/captured_run.hpp"

#include <fmt/core.h>

namespace redscope {
namespace {

/// Opening it anew gives every run a redirected input from its start.
std::filesystem::path own_input() {
  return std::filesystem::is_regular_file("/proc/self/fd/0") ? "/proc/self/fd/0" : "/dev/null";
}

/// Whether mpirun started redscope itself, as it may the tuner.
bool is_rank() { return std::getenv("OMPI_COMM_WORLD_RANK") || std::getenv("PMI_FD"); }

}  // namespace

CapturedRun::CapturedRun(const std::vector<std::string>& command, const Variables& variables,
                         const std::filesystem::path& folder, const Streams& streams,
                         const RunStore& store)
    : store_(store),
      in_(streams.input.empty() ? own_input() : streams.input, O_RDONLY),
      out_(streams.output, O_WRONLY | O_CREAT | O_TRUNC),
      err_(streams.errors, O_WRONLY | O_CREAT | O_TRUNC),
      child_(command, {.variables = variables,
                       .streams = {in_.number, out_.number, err_.number},
                       .has_own_group = true,
                       .leaves_job = is_rank(),
                       .folder = folder}) {
  store_.job_started(child_.id());
}

CapturedRun::~CapturedRun() {
  child_.stop();
  store_.job_ended(child_.id());
}

std::optional<std::string> CapturedRun::poll(double time_limit) {
  status_ = child_.wait_for(0.01);
  seconds_ = stopwatch_.seconds();
  if (status_) {
    // What it left in the background, such as a tee, may finish, but not write into the next run.
    constexpr double kLingeringSeconds = 1;
    if (!wait_for_process_group(child_.id(), kLingeringSeconds)) end_process_group(child_.id());
    return *status_ == 0 ? "" : fmt::format("exit status {}", *status_);
  }
  if (seconds() < time_limit) return std::nullopt;
  child_.stop();
  return "no end within the time limit";
}

}  // namespace redscope
