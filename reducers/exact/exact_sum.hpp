#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "reducers/numbers/float_type.hpp"

namespace redscope {

/// A sum of numbers, or of their products, without any rounding error: a fixed-point number that
/// spans the square of a double's range. It holds no pointer, so it can be sent as bytes.
///
/// No member depends on the caller's rounding mode or flush-to-zero setting, or raises a
/// floating-point exception.
class ExactSum {
 public:
  constexpr ExactSum() {
    if (std::is_constant_evaluated()) {
      digits_ = {};
    } else {
      clear_digits();
    }
  }

  ExactSum& operator+=(double term);
  ExactSum& operator+=(float term);
  ExactSum& operator+=(const ExactSum& other);

  /// Adds x * y, also where that would overflow or underflow a double.
  void add_product(double x, double y);
  void add_product(float x, float y);

  /// Adds integer * 2^exponent, for an exponent in [-2148, 1984]. Zero counts as +0.
  void add_scaled(std::int64_t integer, int exponent);

  /// These give what a loop over the members above gives, by vector code.
  void add(std::span<const double> terms);
  void add(std::span<const float> terms);

  /// Adds terms[0], terms[2], ...: the real parts of complex numbers or, given `subspan(1)`, the
  /// imaginary ones.
  void add_every_second(std::span<const double> terms);
  void add_every_second(std::span<const float> terms);

  /// Adds the dot product. Throws std::invalid_argument if the lengths differ.
  void add_products(std::span<const double> x, std::span<const double> y);
  void add_products(std::span<const float> x, std::span<const float> y);

  /// Rounds once, to nearest even, with gradual underflow and overflow to infinity. Zero is -0 if
  /// there were terms and all were -0. Every NaN is the positive quiet one without a payload.
  [[nodiscard]] double rounded(FloatType type = FloatType::f64) const;

  /// `rounded(FloatType::f32)` without the cast, which flush-to-zero would spoil.
  [[nodiscard]] float rounded_float() const;

  /// Cheaper than assigning an empty sum, since it touches only the digits in use.
  void clear();

 private:
  friend class FixedSum;
  friend class NarrowSum;

  static constexpr int kDigitBits = 52;
  static constexpr std::int64_t kDigitMask = (std::int64_t{1} << kDigitBits) - 1;
  static constexpr int kLowestExponent = -2148;  // the square of the least subnormal
  static constexpr int kDigits = 82;             // room for 2^68 of the largest products
  static constexpr int kMaxLoad = 1023;          // two such sums merge within 63 bits

  enum Seen : std::uint32_t {
    kMinusZero = 1,
    kOtherFinite = 2,
    kPlusInfinity = 4,
    kMinusInfinity = 8,
    kNan = kPlusInfinity | kMinusInfinity,
  };

  struct Parts;

  void add_parts(const Parts& term);
  void add_product_of_parts(const Parts& x, const Parts& y);
  void deposit(std::int64_t integer, int exponent);
  void clear_digits();
  void add_few(std::span<const double> terms);
  void add_one_by_one(std::span<const double> terms);
  void propagate_carries();
  [[nodiscard]] std::uint64_t encoded_from_top_digits() const;
  [[nodiscard]] std::uint64_t encoded(FloatType type) const;

  /// Digit i counts units of 2^(kLowestExponent + kDigitBits * i), and may hold unmoved carries.
  std::array<std::int64_t, kDigits> digits_;
  std::int32_t begin_ = kDigits;  ///< digits outside [begin_, end_) are zero
  std::int32_t end_ = 0;
  std::int32_t load_ = 0;  ///< no digit's magnitude exceeds load_ * 2^kDigitBits
  std::uint32_t seen_ = 0;
};

static_assert(std::is_trivially_copyable_v<ExactSum>);
static_assert(std::has_unique_object_representations_v<ExactSum>, "padding would be sent unset");

}  // namespace redscope
