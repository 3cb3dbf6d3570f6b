#pragma once

#include <functional>
#include <set>

#include "analysis/compare/evidence.hpp"
#include "analysis/verdict/experiments.hpp"

namespace redscope {

/// Two layouts differ by more than this in a share or a statistic. A smaller gap is no layout's.
inline constexpr double kGapOfLayout = 1e-3;

/// How far rounding up and down move a value.
struct Movement {
  /// The farther of the two. The errors of n operations add up to n ulps.
  double drift = 0;
  /// |up + down - 2 nearest|. The two drifts cancel, which leaves a sum of n ulps of either sign,
  /// as the real error is.
  double scatter = 0;
};

/// Something that the runs share, with its place and its evidence.
struct Value : Evidence {
  enum class Kind {
    call,     ///< `place` is in the first run's sequence, and `part` in the call
    number,   ///< `place` is its id
    element,  ///< `place` is the variable's key
    lines,    ///< how many have the words of the line at `spot`
    other,    ///< a binary file, a shape, or a file that one run lacks: at `spot`
  };

  Kind kind = Kind::call;
  std::size_t place = 0;
  std::size_t part = 0;
  std::uint64_t column = 0;  ///< shared with the same value at earlier and later steps
  Spot spot = {};
  Shape64 index = {};                   ///< of an element
  const JudgedRun* farthest = nullptr;  ///< the run that has `other`

  std::optional<Movement> widest;  ///< among the settings
  double least_drift = 0;          ///< likewise
  std::optional<Movement> late;
  const JudgedRun* jumped = nullptr;  ///< a directed run that moved it as no rounding does
  bool has_leapt = false;             ///< both did, far beyond all values before it
  bool is_result = false;             ///< it is computed, has digits, and agrees

  Finding finding = Finding::same;

  /// Whether it tells of the program's arithmetic, and is not known to tell of something else.
  [[nodiscard]] bool is_computed() const {
    return !follows_clock && !is_exact && !is_unused && kind <= Kind::element;
  }
};

using Values = std::vector<Value>;

/// A value in a run, if the run has it.
using ValueIn = std::function<std::optional<double>(const JudgedRun&)>;

}  // namespace redscope
