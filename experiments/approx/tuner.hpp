#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/approx/kernel.hpp"
#include "support/progress.hpp"

namespace redscope::approx {

/// A command that reads REDSCOPE_KNOBS and prints its quality.
struct Tunable {
  std::vector<std::string> command;  ///< in which {} stands for an input
  std::vector<Knob> knobs;
  bool is_lower_better = false;  ///< else any change of the quality is an error
};

struct Candidate {
  std::map<std::string, double> knobs = {};
  std::string failure = {};  ///< how it crashed or hung, if it did
  double error = 0;          ///< on its worst input
  double speedup = 1;        ///< the geometric mean over the inputs

  /// "a=1,b=0.5"
  [[nodiscard]] std::string text() const;
};

/// Runs candidates in child processes. Ctrl-C throws Interrupted, and `tried` keeps the finished.
class Tuner {
 public:
  /// `time_limit` is in seconds, and 0 for ten times the plain run's and 2 more.
  Tuner(Tunable tunable, std::vector<std::string> inputs, double budget, double time_limit);

  /// Tries each value of each knob alone. Then it adds to the best candidate, one at a time,
  /// whichever of the surviving values gains most. Only knobs that start with `prefix` take part.
  void search(const std::string& prefix, bool combines);

  /// The fastest so far that keeps a fifth of the budget in hand, among those with such knobs.
  [[nodiscard]] Candidate best(const std::string& prefix, bool combines) const;

  /// On other inputs, in turns with the plain run.
  Candidate confirm(Candidate candidate, const std::vector<std::string>& inputs);

  [[nodiscard]] const std::vector<Candidate>& tried() const { return tried_; }

 private:
  struct Measured {
    Result result;
    std::string failure;
  };

  Measured measure(const Candidate& candidate, const std::string& input);
  Result measure_plain(const std::string& input);
  void score(Candidate& candidate, const Measured& measured, const Result& plain,
             double weight) const;
  [[nodiscard]] bool is_idle(const std::string& knob, const Candidate& among) const;
  Candidate attempt(Candidate candidate);

  Tunable tunable_;
  std::vector<std::string> inputs_;
  double budget_;
  double time_limit_;
  double longest_plain_ = 0;
  std::vector<Result> plain_;
  std::vector<Candidate> tried_;
  Progress progress_{"tuning", true};
};

}  // namespace redscope::approx
