#pragma once

#include <sys/types.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace redscope {

/// Environment variables by name.
using Variables = std::map<std::string, std::string>;

struct ChildOptions {
  Variables variables = {};             ///< on top of this process's own
  std::array<int, 3> streams{0, 1, 2};  ///< our descriptors for its input, output and errors
  bool has_own_group = false;  ///< then Ctrl-C does not reach it, and `stop` ends all of it
  bool leaves_job = false;     ///< then it does not take itself for one of our MPI ranks
  std::string folder = {};     ///< to run in, if not ours
};

/// A running program. It uses posix_spawn, since fork can break an MPI library's pinned memory.
class ChildProcess {
 public:
  /// Searches the PATH. Throws a UserError if the program cannot be started.
  ChildProcess(const std::vector<std::string>& command, const ChildOptions& options);
  ~ChildProcess() { stop(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }

  /// The exit status, or 128 plus the signal that ended it, as a shell gives.
  int wait();
  std::optional<int> wait_for(double seconds);

  /// Asks it to end, and kills it if it does not.
  void stop();

 private:
  void reap(int flags);

  pid_t id_ = 0;
  bool has_own_group_;
  std::optional<int> status_;
};

/// Returns whether all its processes have ended. Its leader must be no child that is yet to be
/// waited for.
bool wait_for_process_group(pid_t group, double seconds);

/// Asks such a group to end, and kills it if it does not.
void end_process_group(pid_t group);

/// Replaces this process by the command. Throws a UserError if that cannot be started.
[[noreturn]] void become(std::vector<std::string> command, const Variables& variables);

}  // namespace redscope
