#pragma once

#include "reducers/numbers/float_type.hpp"

namespace redscope {

/// Tells which elements of a field are mere noise, such as the 0 or 1e-17 that is left where larger
/// numbers cancel. Their own digits say nothing of how far they may move.
class NoiseLevel {
 public:
  explicit NoiseLevel(FloatType type = FloatType::f64) : type_(type) {}

  /// Takes each element of the baseline.
  void add_element(double value);

  /// Takes an element that moved in the baseline's runs: its largest size, and by how much.
  void add_movement(double size, double gap);

  /// How far an element of this value may move as noise; 0 if it is none.
  [[nodiscard]] double of(double value) const;

 private:
  [[nodiscard]] double scale() const { return second_ > 0 ? second_ : largest_; }

  FloatType type_;
  double largest_ = 0;
  double second_ = 0;    // the largest may be a mark for missing data, such as 1e20
  double measured_ = 0;  // the widest movement of noise
};

}  // namespace redscope
