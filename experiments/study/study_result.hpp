#pragma once

#include "analysis/sample/sample_result.hpp"
#include "experiments/cg/results.hpp"

namespace redscope::study {

/// The study's measure of one family's errors: |result - exact| / |exact|, where the exact sum is
/// first rounded to a double.
struct RelativeErrors {
  std::string family;
  double mean = 0;
  double largest = 0;
};

/// What the trees gave on one array. "Their" means Pollard and Norris's.
struct MeasuredSum {
  std::string label;  ///< such as "U(0,1)"
  bool has_their_generator = false;
  std::vector<RelativeErrors> relative;
  double their_analytical = 0;
  std::optional<double> their_robertazzi;  ///< if no value is negative
  SampleResult sample;                     ///< with RORA's results and with bounds

  [[nodiscard]] std::uint64_t count() const { return sample.input.count; }
  [[nodiscard]] double magnitude() const { return std::abs(sample.reference.rounded); }
  [[nodiscard]] std::string generator() const {
    return has_their_generator ? "their generator" : "full precision";
  }
};

/// The relative errors of RORA trees, by the trees' height.
struct ErrorsByHeight {
  struct Height {
    std::uint64_t height = 0;
    std::uint64_t trees = 0;
    double rms = 0;
    double largest = 0;
    double bound = 0;
  };

  std::string label;
  std::uint64_t count = 0;
  std::uint64_t trials = 0;
  std::vector<Height> heights = {};
};

inline constexpr std::array kRandomFamilies{Family::fora, Family::rora, Family::rola};

struct StudyResult : Result {
  StudyResult() : Result{"study", "redscope-study"} {}

  bool is_full = false;
  std::uint64_t count = 0;
  std::uint64_t trials = 0;
  bool interrupted = false;
  std::vector<MeasuredSum> measurements;
  std::vector<MeasuredSum> sizes;  ///< with the measured and predicted RMS of kRandomFamilies
  std::optional<ErrorsByHeight> by_height;
  std::optional<cg::ClusterResult> cluster;
  std::optional<std::string> no_cluster;  ///< why none could be simulated
  double seconds = 0;
};

void map_value(Mapping& json, StudyResult& result);

/// The study shows the defects of SimGrid's algorithms, but they are no finding of its own.
inline Verdict verdict_of(const StudyResult& result) {
  return {result.interrupted ? Status::inconclusive : Status::fine};
}

Report report_of(const StudyResult& result);

}  // namespace redscope::study
