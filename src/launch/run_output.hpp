#pragma once

#include <filesystem>
#include <optional>

#include "analysis/observation/observations.hpp"
#include "src/launch/settings.hpp"
#include "support/document.hpp"

namespace redscope {

/// A file that a run wrote.
struct WrittenFile {
  std::string name;    ///< from the user's folder, or absolute
  std::string origin;  ///< where a plain run would have written it, free of links
  std::string copy;    ///< from the folder of the RunOutput, or absolute
  /// Where the run's own part starts, if it only added to the file.
  std::optional<std::uint64_t> appended_at = {};
  bool is_renamed = false;  ///< the run only gave one of the user's files this name
};

/// All that one run left. `folder` has its streams and files, and is what --keep keeps.
struct RunOutput : Result {
  RunOutput() : Result{"run"} {}

  std::uint64_t setting = 0;  ///< which of the values of --over it had
  std::string how;            ///< as `description_of` gives it
  std::string ending;         ///< empty for success, and else such as "exit status 1"
  std::string home;           ///< the user's folder
  std::string ran_in;         ///< the RunFolder
  std::vector<WrittenFile> files;
  std::vector<std::string> not_kept;  ///< caches and temporary files
  std::vector<std::string> inputs;    ///< in the user's folder, by their origins
  std::uint64_t launches = 0;         ///< its MPI jobs, or else its processes
  bool has_report = false;            ///< from the interposer

  std::optional<int> status;  ///< none if it was stopped
  std::uint64_t calls = 0;    ///< the reductions that it reached
  bool is_cut_short = false;  ///< it ended before MPI_Finalize

  std::vector<std::string> programs;  ///< those that called MPI, or else all
  std::uint64_t clock_reads = 0;
  bool is_traced = false;  ///< some process was built with `redscope compile --trace`
  std::optional<RunConditions> conditions;  ///< of a run without MPI, if they could be set

  // These are not in its document.
  std::filesystem::path folder;
  Observations seen;
  double seconds = 0;
  std::vector<std::string> hidden;  ///< secrets beside those of its own launch line

  [[nodiscard]] std::filesystem::path standard_output() const { return folder / "stdout"; }
  [[nodiscard]] std::filesystem::path standard_error() const { return folder / "stderr"; }
  [[nodiscard]] std::filesystem::path test_errors() const { return folder / "test-stderr"; }

  /// Has text that names the run's folder name the user's, and hides the launch line's secrets.
  void make_comparable(std::string& text) const;

  /// The last lines of its standard error, or of its failed test's.
  [[nodiscard]] std::string last_errors() const;

  /// Whether a signal ended the program, or one of its ranks.
  [[nodiscard]] bool has_crashed() const;
};

void map_value(Mapping& json, RunOutput& output);

/// The interposer's command for a run, such as "observe --rounding up".
std::string description_of(InterposerSettings settings);

}  // namespace redscope
