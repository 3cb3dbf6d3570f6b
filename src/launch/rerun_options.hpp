#pragma once

#include "analysis/compare/selection.hpp"
#include "src/launch/settings.hpp"
#include "src/program/output.hpp"

namespace redscope {

/// The nanoseconds between two readings of a run's clock. It is short, so that the clock lags the
/// real one, and no limit on the time strikes sooner.
inline constexpr std::uint64_t kClockTick = 2'000;

/// From one date of that clock to the next. With this step, readings differ by whole milliseconds.
inline constexpr std::uint64_t kDateStep = 8;

/// What the commands that run a program many times all take.
struct RerunOptions {
  explicit RerunOptions(std::string name) : made_by(std::move(name)) {}

  std::string made_by;  ///< the command's name
  std::vector<std::string> command;
  std::vector<std::string> over;  ///< the values that {} takes in it, if any
  Selection selection;
  std::string reducer = "rora";
  std::uint64_t runs = 8;
  std::uint64_t seed = 1;
  std::uint64_t timeout = 0;
  std::uint64_t jobs = 1;
  std::uint64_t depth = InterposerSettings().depth;
  bool needs_many_orders = true;  ///< false where the runs differ in more than their order

  bool sets_own_dates = false;  ///< else each repeat of a run starts at another date
  std::uint64_t trace_megabytes = 1024;
  std::string from;  ///< the folder of kept runs that stand in for new ones
  std::string keep;
  bool is_planned = false;  ///< each run in `keep` is made by a command of its own
  std::string run_in;
  std::vector<std::string> written_through;
  std::vector<std::string> results;  ///< the files that --json and --plot will replace

  void declare_orders(CommandLine& options);
  void declare_folders(CommandLine& options);
  void declare_keep(CommandLine& options);
  void declare_launch(CommandLine& options);  ///< those of the folders too
  void declare(CommandLine& options);         ///< all of these, and what to compare

  /// After parsing. Throws a UserError for options that do not go together.
  void settle(const CommandLine& options);

  /// Refuses a --json or --plot that would replace an input, a program or an output of the run.
  void check_output(const Output& output, std::vector<std::string> inputs = {});

  /// The options of `declare_launch` that were given.
  [[nodiscard]] std::vector<std::string> launch_options() const;

  [[nodiscard]] std::size_t settings() const { return std::max<std::size_t>(over.size(), 1); }
  [[nodiscard]] std::vector<std::string> command_for(std::size_t setting) const;

  /// The values of --over, but for those that are secrets.
  [[nodiscard]] std::vector<std::string> shown_over() const {
    return shown_settings(over, command);
  }

  /// The files and folders that the launch line names, under any setting.
  [[nodiscard]] std::vector<std::string> named_paths() const;

  /// Perturbs every site, under the `order`-th seed.
  [[nodiscard]] InterposerSettings perturbing(std::uint64_t order) const;

  /// Leaves every call to the library, and counts it.
  [[nodiscard]] InterposerSettings ordinary() const;
};

}  // namespace redscope
