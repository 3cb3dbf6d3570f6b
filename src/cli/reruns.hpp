#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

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

inline constexpr std::size_t kMostExtraControls = 16;

/// Runs the user's launch line under the interposer, again and again.
class Reruns {
 public:
  explicit Reruns(const RerunOptions& options);
  ~Reruns();
  Reruns(const Reruns&) = delete;
  Reruns& operator=(const Reruns&) = delete;

  /// `share_done` is for the progress line, and 0 if unknown. Ctrl-C throws Interrupted.
  RunOutcome run(InterposerSettings settings, double share_done);

  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// The `sites` and the `uncovered` calls of all runs so far.
  [[nodiscard]] const Json& ledger() const { return *ledger_; }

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
  std::unique_ptr<Json> ledger_;
  std::uint64_t count_ = 0;
  bool has_report_ = false;
  double time_limit_;
};

/// Adds how many runs there were, and what the interposer saw in them and did not cover.
void add_coverage(Json& document, const Reruns& reruns);

/// Delivers a document that tells the obstacle.
Status give_up(Json& document, const Reruns& reruns, const std::string& obstacle,
               const Output& output);

}  // namespace redscope
