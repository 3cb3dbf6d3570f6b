#pragma once

#include <optional>

#include "reducers/numbers/float_type.hpp"

// What the experiments did to one value, and what follows from that. analysis/README.md has the
// method.
namespace redscope {

/// A gap of up to this many yardsticks is rounding. Both are single draws of about one size, whose
/// ratio has a heavy tail, and a run has thousands of values.
inline constexpr double kYardsticksAllowed = 100;

/// A value is an element of a reduction, a printed number, an element of a field, or a count of
/// lines.
struct Evidence {
  double reference = 0;  ///< in the first run
  double other = 0;      ///< the farthest from that in any ordinary run
  double noise = 0;      ///< the largest gap between two runs of one setting
  double size = 0;       ///< against which its digits count
  double floor = 0;      ///< the least that a yardstick can be: an ulp of its terms
  double slack = 0;      ///< what printing may add to the gap

  bool follows_clock = false;
  double drift = 0;                 ///< the farthest that a directed rounding moves it
  std::optional<double> yardstick;  ///< what rounding does to it, where that could be measured

  /// No rounding shows in it: a count, or a number of few digits. Layouts differ in such values.
  bool is_exact = false;
  /// It may be another rank's share, another group's sum or another row in the other run.
  bool may_be_layout = false;
  /// It is part of the set-up, or nothing shows it, and the results after it agree.
  bool is_unused = false;
  /// It is a count that agreed at earlier steps, in a run that has nothing else to judge.
  bool has_parted_late = false;
  /// It comes after a loop of another length, which no rounding was seen to bring about.
  bool is_after_branch = false;
  /// Rounding has taken the digits of earlier values, as chaos does.
  bool is_after_loss = false;

  [[nodiscard]] double gap() const;
  [[nodiscard]] bool differs() const { return bits(reference) != bits(other); }
  [[nodiscard]] double allowed() const {
    return kYardsticksAllowed * yardstick.value_or(0) + slack;
  }
  [[nodiscard]] double ratio() const { return gap() / (allowed() / kYardsticksAllowed); }
  [[nodiscard]] bool has_digits() const { return allowed() < size / 10 || drift == 0; }
};

enum class Finding {
  same,
  timing,
  rounding,
  no_digits,   ///< rounding alone takes its digits, so its gap proves nothing
  unused,      ///< it differs, and is listed
  unsettled,   ///< it differs as a layout does, and as a bug would
  unmeasured,  ///< it differs, and has no yardstick
  doubtful,    ///< it differs by a little more than rounding does
  beyond,
};

Finding classify(const Evidence& evidence);

/// Infinite if just one is not finite, and 0 for two NaNs.
double distance_between(double a, double b);

}  // namespace redscope
