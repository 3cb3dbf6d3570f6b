#pragma once

#include <optional>

#include "analysis/compare/printout.hpp"
#include "analysis/files/item_list.hpp"
#include "src/input/text_layout.hpp"

namespace redscope {

std::vector<std::string_view> cells_of(std::string_view line, char delimiter);

struct TableOrLog {
  Printout text;
  std::optional<TextLayout> table;  ///< if it is one, with a header or a delimiter
};

/// `text` is that of the file. `decimal` is "point", "comma" or empty.
TableOrLog look_for_table(Printout text, const std::string& path, const std::string& decimal);

/// Writes two tables again, with the columns that both have, in one order and with one delimiter.
/// Each other column becomes an item. Lines keep their numbers.
void match_columns(TableOrLog& a, TableOrLog& b, ItemList& items);

}  // namespace redscope
