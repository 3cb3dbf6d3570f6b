#pragma once

#include <set>

#include "experiments/approx/tuning/output_gauge.hpp"
#include "experiments/approx/tuning/tune_result.hpp"
#include "src/launch/live_runs.hpp"

namespace redscope::approx {

/// A command that reads REDSCOPE_KNOBS.
struct Tunable {
  RerunOptions runs;             ///< `over` has the inputs, for which {} stands in the command
  bool is_built_in = false;      ///< then it writes no file, and needs no folder of its own
  bool is_lower_better = false;  ///< else any change of the quality is an error
  bool takes_last_word = false;  ///< as its quality, if it prints no word "quality"
  double budget = 0;
  double time_limit = 0;  ///< in seconds; 0 for three times the plain run's and 2 more
};

/// Runs the command in child processes, and scores each run against a plain one. Ctrl-C throws
/// Interrupted, and a plain run that fails a UserError.
class Trials {
 public:
  explicit Trials(Tunable tunable);

  /// One run on each input, unless the first fail or are far over the budget.
  TriedKnobs try_once(const std::string& knobs, const std::vector<std::string>& inputs);

  /// At least so many runs, in turns with plain ones, and as many on each input.
  TriedKnobs time_in_turns(const std::string& knobs, const std::vector<std::string>& inputs,
                           std::size_t repeats);

  /// The hot loops; none if the program was not built with --perforate.
  std::optional<std::vector<ProfiledLoop>> profile(const std::vector<std::string>& inputs);

  /// The names that the program looks up through redscope::Knobs when it is given these.
  std::set<std::string> knobs_read(const std::string& knobs, const std::string& input);

  /// Adds how the error was measured, and the noise of the timings.
  void describe(TuneResult& result) const;

 private:
  struct Outcome {
    double seconds = 0;
    double quality = NAN;
    std::string printed;
    std::map<std::string, std::string> files;  ///< those that --file names
    Printout output;
    std::string failure;
    std::string errors;
  };

  /// The plain runs on one input.
  struct Baseline {
    double quality = NAN;
    std::optional<OutputGauge> gauge;  ///< if there is no quality
    std::vector<double> seconds;
  };

  Outcome launch(const RunRequest& request);
  Outcome launch_built_in(const RunRequest& request);
  Outcome run(const std::string& knobs, const std::string& input, Variables variables = {},
              const std::optional<InterposerSettings>& how = {});
  Outcome run_plain(const std::string& input, const Variables& variables = {});
  Baseline& baseline_of(const std::string& input);
  void score(TriedKnobs& tried, const Outcome& outcome, const Baseline& plain) const;

  Tunable tunable_;
  std::map<std::string, Baseline> baselines_;
  double longest_plain_ = 0;
  std::optional<LiveRuns> live_runs_;
  std::optional<Progress> progress_;  // of a built-in kernel
};

}  // namespace redscope::approx
