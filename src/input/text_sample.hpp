#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "src/input/line_reader.hpp"

namespace redscope {

/// A table may be this wide. A plain list of values has no such limit.
inline constexpr std::size_t kMostColumns = 250'000;

/// One of the first lines of a text, split in order to find the layout.
struct SampledRow {
  SampledRow(Line line, char delimiter);

  Line line;
  std::vector<std::string_view> cells;
  std::size_t filled = 0;  ///< cells up to the last that is not empty
};

/// Whether some choice of --decimal makes a number, or a Fortran repeat, of the cell.
bool is_number(std::string_view cell);

/// Whether the cell stands for a value, though it may be missing or mistyped.
bool is_meant_as_number(std::string_view cell);

/// Whether every comma of the line can be a decimal mark or a thousands separator.
bool commas_may_be_in_numbers(std::string_view line);

struct DelimiterRules {
  std::string_view candidates = ";\t|,";  ///< in the order in which they are tried, before blanks
  bool needs_number = true;  ///< whether a split counts only if it leaves a cell that is a number
  bool has_decimal_commas = false;
};

/// The delimiter of most lines.
char find_delimiter(const std::vector<Line>& lines, const DelimiterRules& rules);

/// The shape that most rows with a number have.
struct TableShape {
  explicit TableShape(const std::vector<SampledRow>& rows);

  [[nodiscard]] bool fits(const SampledRow& row) const {
    return row.filled >= width && row.filled <= padded_width;
  }
  [[nodiscard]] bool holds_data(const SampledRow& row) const;

  std::size_t width = 0;         ///< 0 if no row has a number
  std::size_t padded_width = 0;  ///< with empty cells at the end
  std::vector<bool> numeric;     ///< by column
};

}  // namespace redscope
