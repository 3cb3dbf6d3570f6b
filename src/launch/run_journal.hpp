#pragma once

#include <filesystem>
#include <optional>

#include "analysis/compare/reading.hpp"
#include "analysis/observation/observations.hpp"
#include "src/launch/settings.hpp"

namespace redscope {

struct FinishedRun {
  Reading reading;
  Observations seen;
  int ranks = 0;
  std::string ending = {};
  std::vector<std::string> programs = {};
  std::uint64_t clock_reads = 0;
  bool is_traced = false;  ///< some process was built with `redscope compile --trace`

  /// A failed --test is an output like any other.
  [[nodiscard]] bool has_failed() const {
    return !ending.empty() && !ending.starts_with("a failed test");
  }
};

/// The runs of a search, on disk, so that the same search need not repeat them after an interrupt.
class RunJournal {
 public:
  /// It lies in `parent`. `identity` is a digest of all that decides a run, but for its settings.
  RunJournal(const std::filesystem::path& parent, std::uint64_t identity);

  /// The file of the next run with these settings. A second run with them has another.
  std::filesystem::path next_entry(const InterposerSettings& settings);

  static std::optional<FinishedRun> read(const std::filesystem::path& entry);
  static void write(const std::filesystem::path& entry, const FinishedRun& run);

  void remove() const;

  const std::filesystem::path folder;

 private:
  std::map<std::uint64_t, std::size_t> runs_;  // by the digest of their settings
};

}  // namespace redscope
