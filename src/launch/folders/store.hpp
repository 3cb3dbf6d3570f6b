#pragma once

#include <sys/types.h>

#include <filesystem>

#include "support/files.hpp"

namespace redscope {

/// Where the runs' folders go: `wanted`, or else beside `home` or in the user's cache, which other
/// nodes are likely to share, or in the temporary folder. It is never within `home`.
std::filesystem::path place_for_runs(const std::filesystem::path& home, const std::string& wanted);

/// A hidden folder for all runs of one command. A second process waits for this one to end. If that
/// is by SIGKILL, it ends the jobs and removes the folder.
class RunStore {
 public:
  explicit RunStore(const std::filesystem::path& parent);
  ~RunStore();
  RunStore(const RunStore&) = delete;
  RunStore& operator=(const RunStore&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path; }

  /// Tells that process of a job, by its process group.
  void job_started(pid_t group) const { tell_cleaner(group); }
  void job_ended(pid_t group) const { tell_cleaner(-group); }

  /// Throws a UserError if its disk is full, since a program need not notice that it lost output.
  void require_room() const;

 private:
  void tell_cleaner(pid_t message) const;

  ScratchFolder folder_;
  pid_t cleaner_ = 0;
  int socket_ = -1;
};

}  // namespace redscope
