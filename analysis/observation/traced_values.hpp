#pragma once

#include <cstdint>

namespace redscope {

/// A sum in twice the precision of a double, so that it hardly depends on how ranks share its
/// terms. Needs the default floating-point environment.
struct BlockSum {
  double high = -0.0;
  double low = 0;

  void add(double term);
  void add(const BlockSum& other);
  [[nodiscard]] double rounded() const;
};

/// What the trace keeps of a block of consecutive parts of a call.
struct TracedValue {
  BlockSum total;
  BlockSum result;
  BlockSum size;

  void add(const TracedValue& other);
};

/// The length of those blocks in a site's call `number`, from 0.
std::uint64_t parts_per_value(std::uint64_t parts, std::uint64_t number);

}  // namespace redscope
