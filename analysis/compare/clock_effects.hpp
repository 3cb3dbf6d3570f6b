#pragma once

#include <set>
#include <span>

#include "analysis/compare/reference_run.hpp"

// Tells timings and dates by experiment. A run has a clock that advances by a tick at each reading,
// so its timings repeat. They change with the tick, and not with the date that it starts at. A
// value that changes with the date is a date, or comes from a seed.
namespace redscope {

/// One value in the runs of one setting.
struct ClockSamples {
  double first = 0;
  std::vector<double> retimed = {};     ///< under another tick, each at another date
  std::vector<double> same_ticks = {};  ///< under the first run's clock, and any order or rounding
  std::optional<double> real =
      {};  ///< under the machine's clock, if it has too many digits to match by chance
};

bool follows_clock(const ClockSamples& samples);

/// The runs of one setting.
struct ClockRuns {
  const Reading* first = nullptr;
  std::vector<const Reading*> retimed = {};
  std::vector<const Reading*> same_ticks = {};
  const Reading* real = nullptr;  ///< under the machine's clock
};

/// The parts of the output that depend on the clock alone.
class ClockEffects {
 public:
  void add(const ReferenceRun& reference, const ClockRuns& runs);

  /// A number, a variable, or a line that comes more often or less with the time.
  [[nodiscard]] bool covers(const ReferenceRun& reference, Spot spot) const;

 private:
  void add_number(const ReferenceRun& reference, const ClockRuns& runs, Spot spot);
  void add_lines(const ReferenceRun& reference, const ClockRuns& runs);
  void add_coarse_timings(const ReferenceRun& reference, const ClockRuns& runs);

  std::set<Spot> spots_;
  std::set<std::uint64_t> timed_lines_;  // the skeletons of lines that hold a timing
  std::set<std::pair<std::uint64_t, std::size_t>> timed_columns_;  // with its place in them
  std::set<std::uint64_t> uneven_lines_;  // and of those whose count follows the clock
};

}  // namespace redscope
