#pragma once

#include <cstdint>
#include <string_view>

#include "reducers/numbers/float_type.hpp"

namespace redscope {

inline std::uint64_t to_integer(std::string_view bytes, bool big_endian) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word = word << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return word;
}

inline double from_half(std::uint64_t word) {
  const auto exponent = static_cast<int>(word >> 10 & 31);
  const auto fraction = static_cast<double>(word & 1023);
  double size =
      exponent == 0 ? fraction * 0x1p-24 : (1024 + fraction) * power_of_two(exponent - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return word >> 15 == 0 ? size : -size;
}

}  // namespace redscope
