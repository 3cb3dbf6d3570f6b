#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/input/byte_source.hpp"

namespace redscope {

struct NpyHeader {
  std::string descr;  ///< the header's text from the dtype on, such as "'<f8', ..."; never empty
  bool fortran_order;
  std::vector<std::size_t> shape;
  std::size_t size;  ///< in bytes; the data follows
};

/// Consumes the header of a .npy file.
NpyHeader read_npy_header(ByteSource& bytes);

/// A simple dtype as numpy.save spells it: "<f8" for "f8", "=f8", "d" or "float64".
std::string usual_npy_spelling(std::string_view dtype);

/// The tuple that starts the text, such as "(3, 4)".
std::optional<std::vector<std::size_t>> parse_npy_shape(std::string_view text);

}  // namespace redscope
