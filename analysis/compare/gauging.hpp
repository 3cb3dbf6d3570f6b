#pragma once

#include <algorithm>
#include <cmath>

#include "analysis/compare/judge.hpp"

namespace redscope {

inline double size_of(const TraceRow& row, std::size_t part, double value) {
  const double size = part < row.sizes_by_part.size() ? row.sizes_by_part[part] : std::abs(value);
  // A product may be far larger than its operands.
  const double larger = row.is_float_sum ? size : std::max(size, std::abs(value));
  return std::isfinite(larger) ? larger : 0;
}

/// What a Judge measures on the way to one verdict.
struct Judge::Gauging {
  const std::vector<const JudgedRun*>& ordinary;
  const std::vector<RoundedRuns>& rounded;
  double epsilon = 0;  ///< of the narrowest type that the program reduces
  std::size_t first_branch =
      SIZE_MAX;             ///< the first call after a loop of another length, in any run
  bool has_branch = false;  ///< some loop has another length in some run
  std::optional<std::size_t> lone_branch =
      {};                           ///< where, if no rounding mode changes a loop's length
  bool has_loose_extremes = false;  ///< a minimum or maximum had a NaN or -0 among its operands
  bool has_nan_in_extreme = false;
  bool has_doubted_order = false;  ///< of the values in the ranks' files
  std::size_t timings = 0;

  std::vector<GaugedValue> calls = {};    ///< `place` is in the first run's sequence
  std::vector<GaugedValue> numbers = {};  ///< `place` is the number's id
  std::vector<GaugedValue> tiles = {};    ///< `place` is the variable's key
  std::vector<Shape64> indices = {};      ///< by a tile's `part`: its worst element
  std::optional<std::size_t> loss = {};   ///< the value of `calls` at which digits were gone

  std::vector<std::string> unexplained = {};  ///< differences that have no size
  std::vector<std::string> unmeasured = {};   ///< those that rounding makes too
  std::vector<std::string> about_the_launch = {};
};

/// "a, b, c and 4 more".
std::string some_places(std::vector<std::string> places);

}  // namespace redscope
