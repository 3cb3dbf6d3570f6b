#include "src/diff/tables.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "src/input/fields.hpp"

namespace redscope {
namespace {

/// The first lines of a log may pass for a table's. So nearly all lines must have its width.
bool fits_table(const Printout& text, const TextLayout& table) {
  constexpr std::size_t kSampledLines = 10'000;
  std::size_t rows = 0;
  std::size_t misfits = 0;
  const std::size_t step = text.lines().size() / kSampledLines + 1;
  for (std::size_t line = table.first_data_line - 1; line < text.lines().size(); line += step) {
    if (holds_no_data(text.line(line))) continue;
    ++rows;
    if (cells_of(text.line(line), table.delimiter).size() != table.columns.count) ++misfits;
  }
  return misfits <= rows / (table.delimiter == kBlanks ? 100 : 3);
}

bool has_distinct_names(const TextLayout& table) {
  const std::vector<std::string>& names = table.columns.names;
  return std::set(names.begin(), names.end()).size() == table.columns.count;
}

/// With these columns of each row and of the header. A blank is no delimiter that shows an empty
/// cell, and a comma may be the decimal mark.
void keep_columns(TableOrLog& side, const std::vector<std::size_t>& kept, const Patterns& ignored) {
  constexpr char kDelimiter = ';';
  TextLayout& table = *side.table;
  std::string text;
  for (std::size_t index = 0; index < side.text.lines().size(); ++index, text += '\n') {
    const std::string_view line = side.text.line(index);
    const std::vector<std::string_view> cells =
        cells_of(comment_in(line).value_or(line), table.delimiter);
    const bool is_header = std::ranges::equal(cells, table.columns.names);
    const bool is_row = index + 1 >= table.first_data_line && !holds_no_data(line) &&
                        cells.size() == table.columns.count;
    if (!is_header && (!is_row || side.text.lines()[index].is_left_out)) {
      text += line;
      continue;
    }
    for (const std::size_t column : kept) {
      text += cells[column];
      if (column != kept.back()) text += kDelimiter;
    }
  }
  const TextSource source = side.text.sources()[0];
  side.text = {};
  side.text.add(source, text, ignored);
  std::vector<std::string> names;
  for (const std::size_t column : kept) {
    if (column < table.columns.names.size()) names.push_back(table.columns.names[column]);
  }
  table.columns = {kept.size(), names};
  table.delimiter = kDelimiter;
}

}  // namespace

std::vector<std::string_view> cells_of(std::string_view line, char delimiter) {
  constexpr std::size_t kUsualCells = 16;
  std::vector<std::string_view> cells;
  cells.reserve(kUsualCells);
  for (Fields fields(line, delimiter); const auto cell = fields.next();) cells.push_back(*cell);
  return cells;
}

TableOrLog look_for_table(Printout text, const std::string& path, const std::string& decimal) {
  try {
    ByteSource bytes(path);
    LineReader lines(bytes);
    ReadOptions options;
    options.decimal = decimal;
    options.keeps_shape = true;
    TextLayout layout = find_layout(lines, options);
    if ((layout.delimiter != kBlanks || !layout.columns.names.empty()) && fits_table(text, layout))
      return {std::move(text), std::move(layout)};
  } catch (const UserError&) {
    // What is no table is compared as a log.
  }
  return {std::move(text), std::nullopt};
}

void match_columns(TableOrLog& a, TableOrLog& b, ItemList& items) {
  if (!a.table || !b.table) return;
  const std::array names{a.table->columns.names, b.table->columns.names};
  std::array<std::vector<std::size_t>, 2> kept;
  if (names[0] == names[1]) {
    if (a.table->delimiter == b.table->delimiter && a.table->delimiter != '\t') return;
    if (a.table->columns.count != b.table->columns.count) return;
    kept[0].resize(a.table->columns.count);
    std::iota(kept[0].begin(), kept[0].end(), 0);
    kept[1] = kept[0];
  } else if (has_distinct_names(*a.table) && has_distinct_names(*b.table)) {
    for (std::size_t column = 0; column < names[0].size(); ++column) {
      const auto twin = std::ranges::find(names[1], names[0][column]);
      if (twin == names[1].end()) continue;
      kept[0].push_back(column);
      kept[1].push_back(static_cast<std::size_t>(twin - names[1].begin()));
    }
  }
  if (kept[0].empty()) return;
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t column = 0; column < names[side].size(); ++column) {
      if (std::ranges::count(kept[side], column) > 0 || !items.takes(names[side][column])) continue;
      items.add(ComparedItem::Kind::column, names[side][column]).outcome =
          side == 0 ? ComparedItem::Outcome::only_in_a : ComparedItem::Outcome::only_in_b;
    }
    keep_columns(side == 0 ? a : b, kept[side], Patterns(items.rules().ignored));
  }
}

}  // namespace redscope
