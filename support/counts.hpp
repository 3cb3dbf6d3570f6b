#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace redscope {

struct CountRange {
  std::uint64_t least = 0;
  std::uint64_t most = UINT64_MAX;
};

/// A whole number as people type it: 2000000 or 2e6. `option` is for the error message.
std::uint64_t parse_count(const std::string& text, CountRange range, const std::string& option);

/// The ends are left out, unless they are marked as included.
struct RealRange {
  double above = 0;
  double below = std::numeric_limits<double>::infinity();
  bool includes_lower = false;
  bool includes_upper = false;
};

double parse_in_range(const std::string& text, RealRange range, const std::string& option);

}  // namespace redscope
