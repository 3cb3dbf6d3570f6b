#pragma once

#include "analysis/compare/reference_run.hpp"
#include "analysis/compare/vary_result.hpp"

namespace redscope {

/// One run, held against a baseline.
struct CheckResult : Result {
  struct Deviation {
    std::string place;  ///< such as "line 3, number 2" or "out.h5:p[3, 14]"
    std::string expected;
    std::string got;
    std::optional<double> gap = {};  ///< of a number
    double tolerance = 0;

    /// Over 1 is a failure.
    [[nodiscard]] double share() const;
  };

  CheckResult() : Result{"check"} {}

  std::string baseline;
  std::vector<std::string> command;  ///< none if the files were there already
  std::string ending;                ///< empty for success
  std::string errors;                ///< the end of a failed run's standard error
  std::vector<std::string> output_names;
  std::vector<std::string> not_compared;  ///< what else the run wrote
  std::vector<std::string> remarks;
  double margin = 0;
  std::uint64_t numbers = 0;  ///< that were judged; an element of a variable counts as one
  std::uint64_t binary_files = 0;
  std::uint64_t timings = 0;  ///< that were not
  std::uint64_t rare_numbers =
      0;  ///< nor these, on lines that too few of the baseline's runs print
  std::uint64_t failed = 0;
  std::vector<Deviation> failures;   ///< the worst of them, first
  std::optional<Deviation> closest;  ///< to its tolerance, among the numbers that passed
  std::vector<double> passed;        ///< the largest shares of the places that differ, and passed
  std::vector<std::string> without_tolerance;  ///< places that differ, and have none
};

void map_value(Mapping& json, CheckResult& result);

/// The outputs that a baseline describes. `text` is its lines, and `kept` are its files of
/// variables.
Outputs outputs_in(const Baseline& baseline, Printout text, std::vector<DataFile> kept);

/// Fills in what comparing the outputs shows. `reference` is made from `outputs_in(baseline)`.
void check_outputs(const Baseline& baseline, const ReferenceRun& reference, const Outputs& outputs,
                   CheckResult& result);

}  // namespace redscope
