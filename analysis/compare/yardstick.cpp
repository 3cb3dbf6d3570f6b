#include "analysis/compare/yardstick.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <vector>

#include "analysis/compare/field_gap.hpp"

namespace redscope {
namespace {

/// One value's scatter may be small by chance; that of seven in a row is not.
constexpr std::size_t kNeighbours = 3;

/// The scatter of a million operations is a thousandth of their drift. Few sums are longer, so less
/// than that is taken for chance.
constexpr double kLeastShareOfDrift = 1e-3;

/// Up to this many times what is allowed, a gap is called neither rounding nor a bug.
constexpr double kDoubtful = 3;

/// Five orders of magnitude, which neither chance nor one step of chaos makes.
constexpr double kLeap = 1e5;

/// A million equal terms scatter by this many ulps, in doubles alone.
constexpr double kLongestSum = 1e6;

/// A float message or variable shows from a run's first calls on. A later leap may be a solver's
/// near breakdown.
constexpr std::size_t kFirstSteps = 8;

double distance(double a, double b) {
  return std::isnan(a) && std::isnan(b) ? 0 : ElementGap{{}, a, b}.absolute();
}

/// Whether a double has a gap, and a drift of the size that rounding to float would give it.
bool is_coarse_double(const GaugedValue& value) {
  return value.floor < 1e-10 * value.size && value.gap() > kYardsticksAllowed * value.floor &&
         value.drift > kLeap * value.floor &&
         value.drift < 1e3 * unit_roundoff(FloatType::f32) * value.size;
}

/// A scatter of exactly 0 is a chance of sums that have few terms, whose drift is as good.
double own_yardstick(const GaugedValue& value) {
  return value.scatter == 0 ? value.drift
                            : std::max(value.scatter, kLeastShareOfDrift * value.drift);
}

/// The largest yardstick nearby, both absolutely and relatively, so that neither a value that
/// shrinks nor one that passes through zero lends too much.
void pool_yardsticks(const std::vector<GaugedValue*>& column) {
  for (std::size_t i = 0; i < column.size(); ++i) {
    double absolute = 0;
    double relative = 0;
    for (std::size_t j = i - std::min(i, kNeighbours);
         j < std::min(i + kNeighbours + 1, column.size()); ++j) {
      const double nearby = own_yardstick(*column[j]);
      absolute = std::max(absolute, nearby);
      if (nearby > 0) relative = std::max(relative, nearby / column[j]->size);
    }
    GaugedValue& value = *column[i];
    value.yardstick =
        std::max({own_yardstick(value), std::fmin(absolute, relative * value.size), value.floor});
  }
}

}  // namespace

double GaugedValue::gap() const { return distance(reference, other); }

void GaugedValue::measure(double nearest, std::optional<double> up, std::optional<double> down,
                          std::optional<double> zero) {
  double farthest = 0;
  for (const std::optional<double>& directed : {up, down, zero}) {
    if (directed) farthest = std::max(farthest, distance(nearest, *directed));
    is_measured = is_measured || directed.has_value();
  }
  drift = std::max(drift, farthest);
  if (up || down || zero) least_drift = std::min(least_drift, farthest);
  const bool can_cancel = up && down && farthest > 0 && std::isfinite(farthest);
  scatter =
      std::max(scatter, can_cancel ? std::abs((*up - nearest) + (*down - nearest)) : farthest);
}

std::optional<std::size_t> grade(std::span<GaugedValue> values, bool are_digits_lost) {
  std::map<std::uint64_t, std::vector<GaugedValue*>> columns;
  for (GaugedValue& value : values) {
    if (value.is_measured) columns[value.column].push_back(&value);
  }
  for (const auto& [number, column] : columns) pool_yardsticks(column);

  std::optional<std::size_t> loss;
  std::map<std::uint64_t, bool> had_digits;
  for (std::size_t i = 0; i < values.size(); ++i) {
    GaugedValue& value = values[i];
    if (!value.is_measured) continue;
    bool& had = had_digits[value.column];
    if (!loss && had && value.allowed() >= value.size && value.drift > 0) loss = i;
    had = had || value.has_digits();
    if ((are_digits_lost || loss) && !value.has_digits()) continue;
    const double allowed = value.allowed();
    const double doubtful = std::max(kDoubtful * allowed, 2 * value.drift);
    value.grade = value.gap() <= allowed    ? GaugedValue::Grade::within
                  : value.gap() <= doubtful ? GaugedValue::Grade::doubtful
                                            : GaugedValue::Grade::beyond;
  }
  return loss;
}

const GaugedValue* leap_under_yardstick(std::span<const GaugedValue> values) {
  double largest_gap = 0;                      // all as shares of their values' sizes
  std::map<std::uint64_t, double> yardsticks;  // the last of each column
  for (const GaugedValue& value : values) {
    if (value.grade != GaugedValue::Grade::within || value.size == 0) continue;
    const double gap = value.gap() / value.size;
    double& before = yardsticks[value.column];
    const double usual = std::max(largest_gap, value.floor / value.size);
    if (gap > kLeap * usual && before > kLeap * usual) return &value;
    largest_gap = std::max(largest_gap, gap);
    before = own_yardstick(value) / value.size;
  }
  return nullptr;
}

bool is_yardstick_inflated(std::span<const GaugedValue> values) {
  double gaps = 0;
  double yardsticks = 0;
  for (const GaugedValue& value : values) {
    if (value.grade != GaugedValue::Grade::within || value.gap() == 0 || value.size == 0) continue;
    gaps = std::max(gaps, value.gap() / value.size);
    yardsticks = std::max(yardsticks, own_yardstick(value) / value.size);
  }
  return yardsticks > kLeap * gaps;
}

const GaugedValue* rounded_as_float(std::span<const GaugedValue> values, std::size_t end) {
  // A float has 29 bits fewer. Adding a few ranks' floats fills only the first of those.
  const auto has_floats_bits = [](double x) { return x != 0 && std::countr_zero(bits(x)) >= 24; };
  double before = 0;  // the largest drift so far, as a share
  const GaugedValue* leap = nullptr;
  std::size_t followers = 0;
  for (const GaugedValue& value : values) {
    if (!value.is_measured || value.size == 0) continue;
    const bool cancels =
        std::abs(value.reference) < value.size / 2;  // which clears the last bits too
    if (is_coarse_double(value) && !cancels && has_floats_bits(value.reference) &&
        has_floats_bits(value.other))
      return &value;
    if (value.place >= end || (leap == nullptr && value.place > kFirstSteps)) continue;
    // Or the drift leaps to that level, and all that follows stays there. Cancellation would strike
    // single values, and chaos would go on growing.
    const double drift = std::max(value.drift, value.floor) / value.size;
    if (leap != nullptr) {
      const double level = leap->drift / leap->size;
      if (drift > 100 * level || drift < level / 100) leap = nullptr;
      if (leap != nullptr && ++followers == 2 * kNeighbours) return leap;
    } else if (before > 0 && drift > kLeap / 10 * before && is_coarse_double(value) &&
               value.scatter > kLongestSum * value.floor) {
      leap = &value;
    }
    before = std::max(before, drift);
  }
  return nullptr;
}

const GaugedValue* rounded_unevenly(std::span<const GaugedValue> values) {
  const auto found = std::ranges::find_if(values, [](const GaugedValue& value) {
    return is_coarse_double(value) && value.least_drift > 0 &&
           value.least_drift * kLeap < value.drift;
  });
  return found == values.end() ? nullptr : &*found;
}

}  // namespace redscope
