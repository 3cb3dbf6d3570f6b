#pragma once

#include <fcntl.h>

#include <filesystem>
#include <optional>

#include "src/launch/folders/store.hpp"
#include "support/child_process.hpp"
#include "support/stopwatch.hpp"

namespace redscope {

/// A running launch line, whose output and errors go to files. Destroying it ends the whole job.
class CapturedRun {
 public:
  struct Streams {
    std::filesystem::path output;
    std::filesystem::path errors;
    std::filesystem::path input = {};  ///< by default our own from its start, if that is a file
  };

  CapturedRun(const std::vector<std::string>& command, const Variables& variables,
              const std::filesystem::path& folder, const Streams& streams, const RunStore& store);
  ~CapturedRun();
  CapturedRun(const CapturedRun&) = delete;
  CapturedRun& operator=(const CapturedRun&) = delete;

  /// Waits a moment. Once it has ended or `time_limit` has passed, returns how: empty for success.
  std::optional<std::string> poll(double time_limit);

  /// Until the last `poll`.
  [[nodiscard]] double seconds() const { return seconds_; }

  [[nodiscard]] std::optional<int> status() const { return status_; }

 private:
  const RunStore& store_;
  Descriptor in_;
  Descriptor out_;
  Descriptor err_;
  Stopwatch stopwatch_;
  double seconds_ = 0;
  std::optional<int> status_;
  ChildProcess child_;
};

}  // namespace redscope
