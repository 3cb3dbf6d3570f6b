#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "reducers/exact/exact_sum.hpp"

namespace redscope {

/// A sum of significands for each exponent field of a double. It takes terms of any range at one
/// speed, but costs some microseconds to clear and to read.
struct ExponentBins {
  /// Of one unit in the field's bin.
  static int exponent_of(int field) { return std::max(field, 1) - 1075; }

  [[nodiscard]] bool is_open() const { return first <= last; }

  void close() {
    first = 2047;
    last = -1;
  }

  void empty_into(ExactSum& sum) {
    for (int field = first; field <= last; ++field) {
      const std::int64_t bin = sums[static_cast<std::size_t>(field)];
      if (bin != 0) sum.add_scaled(bin, exponent_of(field));
    }
    close();
  }

  int first = 2047;  ///< of the fields in use
  int last = -1;
  std::array<std::int64_t, 2048> sums;  ///< cleared on opening
};

}  // namespace redscope
