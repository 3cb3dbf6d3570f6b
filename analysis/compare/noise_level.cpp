#include "analysis/compare/noise_level.hpp"

#include <algorithm>
#include <cmath>

namespace redscope {
namespace {

/// As far as a sum of some thousands of terms may be off.
constexpr double kMostUlpsOfNoise = 4000;

/// What cancellation leaves is a multiple of its operands' ulp, and those may be this much smaller
/// than the field.
constexpr double kSmallestOperand = 0x1p-10;

}  // namespace

void NoiseLevel::add_element(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(size) || size <= second_ || size == largest_) return;
  second_ = std::min(size, largest_);
  largest_ = std::max(size, largest_);
}

void NoiseLevel::add_movement(double size, double gap) {
  if (!(gap > size / 10)) return;  // it keeps a digit
  // A field of nothing but noise, such as a divergence, is taken for what is left of numbers
  // near 1.
  const bool is_all_noise = size >= scale() / 1000;
  const double background =
      is_all_noise && type_ == FloatType::f64 ? std::max(1.0, scale()) : scale();
  if (gap <= kMostUlpsOfNoise * ulp(background, type_)) measured_ = std::max(measured_, gap);
}

double NoiseLevel::of(double value) const {
  if (scale() == 0) return value == 0 ? measured_ : 0;
  const double unit = ulp(scale(), type_);
  const double level = std::max(unit, measured_);
  // A small value that fills all its bits, such as a trace of a species, was computed as it is.
  const bool is_left_over = measured_ > 0 || std::fmod(value, unit * kSmallestOperand) == 0;
  return std::abs(value) <= 2 * level && is_left_over ? level : 0;
}

}  // namespace redscope
