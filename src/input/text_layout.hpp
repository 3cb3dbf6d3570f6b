#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/input/columns.hpp"
#include "src/input/line_reader.hpp"
#include "src/input/read_numbers.hpp"

namespace redscope {

/// How a text is laid out. It is found from the first lines; every later line is held to it.
struct TextLayout {
  char delimiter = ' ';
  char decimal = '.';
  std::string comment_marks;
  std::size_t first_data_line = 0;
  bool is_list = false;  ///< one stream of values, in rows of any length, rather than a table
  std::size_t last_title_line = 0;  ///< or of the header; 0 if there is neither
  Columns columns;
  std::vector<bool> numeric;  ///< by column
  /// With their line numbers: the last comments before the data, if no header stands between.
  std::vector<std::pair<std::string, std::size_t>> comments_above;
  bool may_have_header = false;  ///< the first row of data may be a header that holds numbers
  std::optional<std::uint64_t>
      leading_count;  ///< that row's first number, if it may count the rest
  std::vector<std::string> notes;

  [[nodiscard]] bool has_title() const { return last_title_line > 0; }
};

/// Consumes only leading comments. Refuses a text that can be read in two ways.
TextLayout find_layout(LineReader& lines, const ReadOptions& options);

}  // namespace redscope
