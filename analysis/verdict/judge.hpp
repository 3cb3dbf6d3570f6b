#pragma once

#include "analysis/verdict/coverage.hpp"
#include "analysis/verdict/explain_result.hpp"

namespace redscope {

/// Takes the runs through values and evidence to a verdict.
class Judge {
 public:
  /// The experiments must have each setting's first run, and may grow. Reductions that hold an
  /// `ignored` pattern are left out.
  Judge(const Experiments& experiments, std::vector<std::string> ignored);

  /// Takes in the runs that were added since.
  void weigh();

  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] const PairedCalls& calls() const { return calls_; }

  /// Of a call or a printed number, if the run has it.
  [[nodiscard]] std::optional<double> value_in(const Value& value, const JudgedRun& run) const;

  /// Whether two runs differ in a value that `counts`.
  [[nodiscard]] bool differ(
      const JudgedRun& a, const JudgedRun& b,
      const std::function<bool(const Value&)>& counts = &Value::is_computed) const;

  /// Whether two runs of the same work are farther apart than rounding takes them.
  [[nodiscard]] bool are_apart(const JudgedRun& a, const JudgedRun& b) const;

  /// `grounds` are those that whole runs give, such as a failure.
  [[nodiscard]] Decision decision(std::vector<Ground> grounds) const;

  /// Fills in the verdict, and all that was found on the way.
  void describe(const Decision& decision, ExplainResult& result) const;

 private:
  void add_grounds_of_runs(std::vector<Ground>& grounds) const;
  [[nodiscard]] bool parts_at_restart(const Value& value) const;
  void add_remarks(Decision& decision) const;

  const Experiments& experiments_;
  const std::vector<std::string> ignored_;
  const PairedCalls calls_{experiments_, ignored_};
  const Uncompared uncompared_{experiments_, calls_, ignored_};
  Values values_;
};

}  // namespace redscope
