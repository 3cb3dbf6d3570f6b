#pragma once

#include <array>
#include <span>

namespace redscope {

/// The stored numbers that stand for no data. A NaN among `values` matches nothing.
struct PlainFills {
  std::array<double, 2> values;
  bool has_nan = false;
};

/// The vector twin of NumberDecoder::decode, for dense floats or doubles of `size` bytes in this
/// machine's byte order. Returns how many it has done, which leaves fewer than one vector.
std::size_t decode_plain_reals(const char* bytes, std::size_t size, PlainFills fills,
                               std::span<double> values);

}  // namespace redscope
