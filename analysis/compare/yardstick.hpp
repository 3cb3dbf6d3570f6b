#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "reducers/numbers/float_type.hpp"

// Holds the gap between runs against what rounding does to the same value. docs/explain.md has the
// method.
namespace redscope {

/// A gap of up to this many yardsticks is rounding. Both are single draws of about one size, whose
/// ratio has a heavy tail, and a run has thousands of values.
inline constexpr double kYardsticksAllowed = 100;

/// One value of a run: an element of a reduction, a printed number or a tile of a field.
struct GaugedValue {
  enum class Grade {
    unjudged,  ///< there is no yardstick, or rounding has taken its digits
    within,
    doubtful,
    beyond,
  };

  std::uint64_t column = 0;  ///< shared with the same value at earlier and later steps
  std::size_t place = 0;     ///< of its call, number or variable
  std::size_t part = 0;
  double reference = 0;
  double other = 0;  ///< the farthest from `reference` among the ordinary runs
  double size = 0;   ///< against which its digits count
  double floor = 0;  ///< the least that a yardstick can be: an ulp of its terms
  double slack = 0;  ///< what printing may add to the gap

  bool is_measured = false;
  /// The farthest that a directed rounding moves it. The errors of n operations add up to n ulps.
  double drift = 0;
  /// |up + down - 2 nearest|. The two drifts cancel, which leaves a sum of n ulps of either sign,
  /// as the real error is.
  double scatter = 0;

  double least_drift = HUGE_VAL;  ///< among the settings

  // Set by `grade`.
  double yardstick = 0;
  Grade grade = Grade::unjudged;

  [[nodiscard]] double gap() const;
  [[nodiscard]] double allowed() const { return kYardsticksAllowed * yardstick + slack; }
  [[nodiscard]] bool differs() const { return bits(reference) != bits(other); }
  [[nodiscard]] double ratio() const { return gap() / (allowed() / kYardsticksAllowed); }
  [[nodiscard]] bool has_digits() const { return allowed() < size / 10; }

  /// Takes the value under one setting: to nearest, and rounded up, down and toward zero.
  void measure(double nearest, std::optional<double> up, std::optional<double> down,
               std::optional<double> zero);
};

/// Grades values in the order of the run. After a column has lost the digits that it had, values
/// that have none are not judged. Returns where that happened; `are_digits_lost` if it did before
/// them.
std::optional<std::size_t> grade(std::span<GaugedValue> values, bool are_digits_lost);

/// The first gap that leaps up under a yardstick that was far too wide for the gaps before it. A
/// program that hashes its numbers' bits has such a yardstick. Null if there is none.
const GaugedValue* leap_under_yardstick(std::span<const GaugedValue> values);

/// Whether the yardstick is far wider than every gap up to there.
bool is_yardstick_inflated(std::span<const GaugedValue> values);

/// The first sum of doubles that has a gap, and is rounded as coarsely as floats are. Only those
/// before the place `end` count, since a solver that stops a step earlier leaves an error of that
/// kind too.
const GaugedValue* rounded_as_float(std::span<const GaugedValue> values, std::size_t end);

/// The first double that has a gap, and is rounded that coarsely in only some of the settings.
const GaugedValue* rounded_unevenly(std::span<const GaugedValue> values);

}  // namespace redscope
