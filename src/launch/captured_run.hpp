#pragma once

#include <fcntl.h>

#include <filesystem>
#include <optional>

#include "analysis/compare/reference_run.hpp"
#include "src/launch/watched_files.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"

namespace redscope {

/// A running launch line, whose output and errors go to files. Destroying it ends the whole job.
class CapturedRun {
 public:
  /// It runs in `folder`, and its streams go to `store`. Without an `input` file it gets our own
  /// from the start, if that is a file.
  CapturedRun(const std::vector<std::string>& command, const Variables& variables,
              const std::filesystem::path& folder, const std::filesystem::path& store,
              const std::string& input = "");

  /// Waits a moment. Once it has ended or `time_limit` has passed, returns how: empty for success.
  std::optional<std::string> poll(double time_limit);

  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

  /// The start of what it wrote to standard error, on one line.
  [[nodiscard]] std::string complaint() const;

  const std::filesystem::path output;
  const std::filesystem::path errors;

 private:
  Descriptor in_;
  Descriptor out_{output, O_WRONLY | O_CREAT | O_TRUNC};
  Descriptor err_{errors, O_WRONLY | O_CREAT | O_TRUNC};
  Stopwatch stopwatch_;
  ChildProcess child_;
};

/// The streams that the selection takes, and then the files.
std::vector<WrittenFile> with_streams(const Selection& selection,
                                      const std::filesystem::path& output,
                                      const std::filesystem::path& errors,
                                      const std::vector<WrittenFile>& files);

/// Reads each file as text, variables or bytes. `known` are the reference run's sources, whose
/// decimal marks hold for this run too. Text that names the folder `copy` has the current folder
/// in its place.
Outputs read_outputs(std::string ending, const std::vector<WrittenFile>& files,
                     const Selection& selection, const std::vector<TextSource>& known,
                     const std::filesystem::path& copy = {});

std::string digest_of_bytes(const std::filesystem::path& path, std::uint64_t offset = 0);

}  // namespace redscope
