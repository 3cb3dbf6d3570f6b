#include "analysis/compare/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/field_gap.hpp"

namespace redscope {

double distance_between(double a, double b) {
  return std::isnan(a) && std::isnan(b) ? 0 : ElementGap{{}, a, b}.absolute();
}

double Evidence::gap() const { return distance_between(reference, other); }

Finding classify(const Evidence& evidence) {
  // Up to this many times what is allowed, a gap is called neither rounding nor a bug.
  constexpr double kDoubtful = 3;
  const double gap = evidence.gap();
  if (evidence.follows_clock) return Finding::timing;
  if (!evidence.differs()) return Finding::same;
  const bool is_measured = evidence.yardstick.has_value();
  if (gap == 0 || (is_measured && gap <= evidence.allowed()))
    return evidence.has_digits() ? Finding::rounding : Finding::no_digits;
  if (is_measured && evidence.is_after_loss && !evidence.has_digits() && std::isfinite(gap))
    return Finding::no_digits;
  if (evidence.is_unused) return Finding::unused;
  if (evidence.is_exact) return evidence.has_parted_late ? Finding::beyond : Finding::unsettled;
  if (evidence.may_be_layout) return Finding::unsettled;
  if (!is_measured) return Finding::unmeasured;
  const bool is_close = gap <= std::max(kDoubtful * evidence.allowed(), 2 * evidence.drift);
  return is_close || evidence.is_after_branch ? Finding::doubtful : Finding::beyond;
}

}  // namespace redscope
