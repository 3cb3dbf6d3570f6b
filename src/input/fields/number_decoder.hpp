#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// The number at `bytes`. A long double holds every 64-bit integer.
long double stored_number(const StoredMember& member, const char* bytes);

/// Turns a member's stored numbers into the values that they stand for.
class NumberDecoder {
 public:
  /// The CF conventions: value = stored * scale_factor + add_offset, computed in `type`.
  struct Packing {
    double scale = 1;
    double offset = 0;
    FloatType type = FloatType::f64;
  };

  StoredMember member;
  std::optional<Packing> packing;
  /// A stored number outside these stands for no data.
  long double least_valid = -HUGE_VALL;
  long double most_valid = HUGE_VALL;

  explicit NumberDecoder(StoredMember stored) : member(std::move(stored)) {}

  /// A stored number that stands for no data.
  void add_fill(long double fill);

  /// Reads numbers that lie `stride` bytes apart.
  void decode(const char* bytes, std::size_t stride, std::span<double> values) const;

 private:
  struct Fill {
    double rounded;  ///< for a quick first test
    long double exact;
  };

  /// Returns how many of the first values it has read and held against the fills.
  std::size_t decode_quickly(const char* bytes, std::size_t stride, std::span<double> values) const;

  std::vector<Fill> fills_;
  bool is_nan_fill_ = false;
};

}  // namespace redscope
