#pragma once

#include <functional>

#include "analysis/trace/stretch_comparison.hpp"
#include "analysis/trace/survey.hpp"
#include "src/launch/run_source.hpp"
#include "src/launch/time_limits.hpp"

namespace redscope {

/// One of the two settings whose statements are compared.
struct TracedSetting {
  std::size_t index = 0;
  std::string name;
  std::uint64_t ranks = 1;
  std::uint64_t threads = 1;
  std::vector<traced::DifferingResult> results = {};
  bool ends_well = false;
};

/// The first reduction that differs by more than rounding. The origin comes before it.
struct FirstGap {
  std::uint64_t number = 0;
  double share = 1;  ///< of the run's reductions
};

/// Makes the runs that find the statement at which two settings part; see analysis/README.md.
class Tracer {
 public:
  using Launch = std::function<RunOutput(RunRequest)>;

  /// `megabytes` bounds what a rank takes. `is_bug` if the results are known to differ by more than
  /// rounding, and `is_noisy` if they do from run to run.
  struct Question {
    std::array<TracedSetting, 2> settings;
    std::uint64_t megabytes = 0;
    bool is_bug = false;
    bool is_noisy = false;
    std::optional<FirstGap> first_gap = {};
  };

  Tracer(Question question, RunSource& source, Launch launch);

  /// Unless `is_bug`, it has origins only if they prove one.
  TraceResult run();

 private:
  struct Look {
    double from = 0;  ///< as Survey counts time
    double to = 1;
    traced::StretchFinding found = {};
  };

  traced::Recording record(std::size_t side, traced::Plan plan,
                           std::span<const traced::Stretch> stretches);
  traced::StretchFinding compare(const std::array<traced::Recording, 2>& recordings, double drift,
                                 const Look* later = nullptr);
  std::optional<Look> look_first();
  /// With `later`, only for the origin of what that has found.
  Look look_at(double from, double width, const Look* later = nullptr);
  Look search(Look first);
  Look look_for_proof(Look first, bool is_aligned);
  Look narrow_down(Look look, double clean);
  Look follow_back(Look look);
  void add_stack(const traced::StretchFinding::Visit& visit, Origin& origin);
  [[nodiscard]] bool is_too_late(const Origin& origin) const;
  [[nodiscard]] std::uint64_t most_events() const;
  [[nodiscard]] std::optional<double> time_limit_for(const TracedSetting& setting) const;

  Question question_;
  RunSource& source_;
  Launch launch_;
  traced::Statements statements_;
  std::optional<traced::Survey> survey_;
  std::array<traced::Recording, 2> whole_runs_;   // only for their counts of visits
  std::array<std::filesystem::path, 2> folders_;  // of each side's latest run
  TimeLimits time_limits_;
  double longest_run_ = 0;  // of a setting that ends well
  std::uint64_t runs_ = 0;
  bool has_failed_ = false;
};

}  // namespace redscope
