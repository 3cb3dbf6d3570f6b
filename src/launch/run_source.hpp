#pragma once

#include <functional>
#include <span>

#include "src/launch/run_output.hpp"

namespace redscope {

struct RunRequest {
  std::optional<InterposerSettings> how;  ///< empty for a run without the interposer
  std::size_t setting = 0;                ///< which of the values of --over it takes
  Variables variables = {};
  std::optional<double> time_limit = {};  ///< in place of that of the options
  std::filesystem::path folder = {};      ///< for what it leaves, in place of the next one
};

/// Where runs come from: the program itself, or a folder that --keep made.
class RunSource {
 public:
  using Take = std::function<void(std::size_t, RunOutput)>;

  virtual ~RunSource() = default;

  /// Passes each run to `take` with its place in the list, in the order in which they end.
  virtual void run(std::span<const RunRequest> requests, const Take& take) = 0;

  RunOutput run_one(const RunRequest& request) {
    RunOutput only;
    run(std::span(&request, 1), [&](std::size_t, RunOutput output) { only = std::move(output); });
    return only;
  }

  /// A run's files are no longer needed.
  virtual void release(const RunOutput&) {}

  /// It will likely be asked for, so a batch queue can make it along with others.
  virtual void foresee(const RunRequest&) {}

  /// For the progress line.
  virtual void expect(std::size_t /*more_runs*/) {}

  /// A folder that the runs can share, such as for their order of arrival.
  [[nodiscard]] virtual std::filesystem::path shared_folder(const std::string& name) const {
    return name;
  }

  /// Sentences on the user's files and on the runs'.
  [[nodiscard]] virtual std::vector<std::string> remarks() const { return {}; }
};

}  // namespace redscope
