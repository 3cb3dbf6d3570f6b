#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/compare/rerun_result.hpp"
#include "analysis/compare/variation.hpp"
#include "src/launch/settings.hpp"
#include "src/program/output.hpp"
#include "src/program/program.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"

namespace redscope {

/// What `vary` and `blame` both take.
struct RerunOptions {
  std::vector<std::string> command;
  std::vector<std::string> files;
  std::string test;
  std::string match;
  std::string number;
  std::string reducer = "rora";
  std::uint64_t runs = 8;
  std::uint64_t seed = 1;
  std::uint64_t timeout = 0;
  std::uint64_t depth = InterposerSettings().depth;

  void declare(CommandLine& options);
  [[nodiscard]] Focus focus() const;

  /// Perturbs every site, under the `order`-th seed.
  [[nodiscard]] InterposerSettings perturbing(std::uint64_t order) const;
};

/// A limit on the runs that go to telling a timer of few digits from a result.
inline constexpr std::size_t kMostExtraControls = 16;

/// Runs the user's launch line under the interposer, again and again.
class Reruns {
 public:
  explicit Reruns(const RerunOptions& options);

  /// `share_done` is for the progress line, and 0 if unknown. Ctrl-C throws Interrupted.
  RunOutcome run(InterposerSettings settings, double share_done);

  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// In all runs so far.
  [[nodiscard]] const Observations& seen() const { return seen_; }

  /// Fills in the command, how often it ran, and what the interposer covered.
  void describe(RerunResult& result) const;

  /// Why perturbing can show nothing, after the first run; empty if it can.
  [[nodiscard]] std::string obstacle(const RunOutcome& first) const;

 private:
  /// Returns how it ended. `input` and `output` are paths.
  std::string execute(const std::vector<std::string>& command, const Variables& variables,
                      const std::string& input, const std::string& output, double share_done);
  void collect_reports();

  const RerunOptions& options_;
  // In the current folder if it can be, since ranks on other nodes must reach it.
  ScratchFolder folder_{std::filesystem::current_path(), std::filesystem::temp_directory_path()};
  Progress progress_{"running", true};
  Observations seen_;
  std::uint64_t count_ = 0;
  bool has_report_ = false;
  double time_limit_;
};

}  // namespace redscope
