#pragma once

#include "analysis/compare/printout.hpp"
#include "analysis/files/item_list.hpp"

namespace redscope {

/// The columns that a text's numbers stand in.
struct TextColumns {
  std::vector<std::string> names;
  std::vector<std::uint16_t> of_number;
};

struct ColumnedText {
  Printout text;
  TextColumns columns;
};

/// Adds an item for each column of `a`, and one for the lines. An index is a line of `a`, from 0.
void diff_texts(const ColumnedText& a, const ColumnedText& b, ItemList& items);

}  // namespace redscope
