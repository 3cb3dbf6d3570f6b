#pragma once

#include <cstddef>
#include <functional>

#include "reducers/numbers/parse_real.hpp"
#include "src/input/line_reader.hpp"

/// The two parts of a Matrix Market file, for the readers that are built on them.
namespace redscope::matrix_market {

struct Header {
  bool coordinate = false;
  bool pattern = false;
  bool mirrored = false;  ///< the file holds one triangle
  bool skew = false;
  std::size_t rows = 0;
  std::size_t columns = 0;
  double entries = 0;  ///< in the file; a product of sizes may pass 2^64
  std::size_t size_line = 0;
};

struct Entry {
  std::size_t row;     ///< from 1
  std::size_t column;  ///< from 1
  Rounded number;
  std::size_t line = 0;
};

/// Whether one of the next lines is the banner. A misplaced one counts, since a matrix that was
/// read as a table would have its indices summed.
bool has_banner(LineReader& lines);

/// Reads the banner and the sizes.
Header read_header(LineReader& lines);

/// Reads the rest, and visits each stored entry.
void read_entries(LineReader& lines, const Header& matrix, FloatType type,
                  const std::function<void(Entry)>& visit);

}  // namespace redscope::matrix_market
