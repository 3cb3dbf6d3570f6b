#include "support/child_process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

constexpr double kGraceSeconds = 5;  // mpirun needs a moment to end its ranks

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

/// Whether a launcher may have set this variable for its rank.
bool belongs_to_job(std::string_view entry) {
  if (entry.starts_with("PMIX_") || entry.starts_with("PMI_")) return true;
  return std::getenv("OMPI_COMM_WORLD_RANK") != nullptr && entry.starts_with("OMPI_") &&
         !entry.starts_with("OMPI_ALLOW_");
}

UserError cannot_run(const std::string& program, int error) {
  return UserError{fmt::format("cannot run {}: {}", program, std::strerror(error))};
}

}  // namespace

void become(std::vector<std::string> command, const Variables& variables) {
  for (const auto& [variable, value] : variables) setenv(variable.c_str(), value.c_str(), 1);
  execvp(command[0].c_str(), pointers_to(command).data());
  throw cannot_run(command[0], errno);
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ChildOptions& options)
    : has_own_group_(options.has_own_group) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (options.leaves_job && belongs_to_job(*entry)) continue;
    if (!options.variables.contains({*entry, std::strcspn(*entry, "=")}))
      environment.emplace_back(*entry);
  }
  for (const auto& [variable, value] : options.variables)
    environment.push_back(fmt::format("{}={}", variable, value));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    const int ours = options.streams[static_cast<std::size_t>(stream)];
    if (ours != stream) posix_spawn_file_actions_adddup2(&actions, ours, stream);
  }
  if (!options.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (has_own_group_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<std::string> words = command;
  const int error = posix_spawnp(&id_, words[0].c_str(), &actions, &attributes,
                                 pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw cannot_run(words[0], error);
}

void ChildProcess::reap(int flags) {
  int status = 0;
  const pid_t ended = waitpid(id_, &status, flags);
  if (ended == id_) status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  // The status is lost if the host program's SIGCHLD handler has collected the child.
  if (ended < 0 && errno != EINTR) status_ = 0;
}

int ChildProcess::wait() {
  while (!status_) reap(0);
  return *status_;
}

std::optional<int> ChildProcess::wait_for(double seconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (!status_ && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    reap(WNOHANG);
  }
  return status_;
}

void ChildProcess::stop() {
  if (status_) return;
  const pid_t target = has_own_group_ ? -id_ : id_;
  kill(target, SIGTERM);
  const Stopwatch grace;
  const bool has_ended = wait_for(kGraceSeconds).has_value();
  // mpirun may outlive a shell that started it.
  if (!has_ended ||
      (has_own_group_ && !wait_for_process_group(id_, kGraceSeconds - grace.seconds())))
    kill(target, SIGKILL);
  wait();
}

bool wait_for_process_group(pid_t group, double seconds) {
  for (const Stopwatch waiting; kill(-group, 0) == 0;) {
    if (waiting.seconds() > seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void end_process_group(pid_t group) {
  kill(-group, SIGTERM);
  if (!wait_for_process_group(group, kGraceSeconds)) kill(-group, SIGKILL);
}

}  // namespace redscope
