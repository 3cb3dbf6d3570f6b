#include "src/input/text_header.hpp"

#include <algorithm>

#include "src/input/fields.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// The header that pandas writes for unnamed columns: ",0,1,2".
bool counts_columns(const SampledRow& row) {
  for (std::size_t i = 1; i < row.cells.size(); ++i) {
    if (parse_count(row.cells[i]) != i - 1) return false;
  }
  return row.cells.size() > 1 && row.cells[0].empty();
}

/// Whether a row under the header holds units or a rule, and cannot be a row of data with a fault.
bool continues_header(const SampledRow& row, const TableShape& shape) {
  const std::string_view text = trim(row.line.text);
  if (text.starts_with('[') || text.starts_with('(') || !std::ranges::any_of(text, is_letter)) {
    return !std::ranges::any_of(text, is_digit);
  }
  return std::ranges::count(shape.numeric, true) > 1 && !std::ranges::any_of(row.cells, is_number);
}

}  // namespace

bool is_named(const std::vector<std::string>& names, const ReadOptions& options) {
  return std::ranges::any_of(options.columns, [&](const std::string& wanted) {
    return !all_digits(wanted) && std::ranges::any_of(names, [&](const std::string& name) {
      return lower_case(name) == lower_case(trim(wanted));
    });
  });
}

std::vector<std::string> names_in(const SampledRow& row, const TableShape& shape) {
  std::vector<std::string> names;
  if (shape.fits(row)) {
    names.assign(row.cells.begin(), row.cells.begin() + std::ptrdiff_t(row.filled));
  } else if (shape.padded_width == 1) {
    names.emplace_back(trim(row.line.text));
  } else if (row.cells.size() + 1 == shape.width && row.line.text.starts_with('"') &&
             !contains(row.line.text, ',') && !contains(row.cells[0], ' ')) {
    names.emplace_back();  // R's write.table gives the column of row names no name
    names.insert(names.end(), row.cells.begin(), row.cells.end());
  }
  for (std::string& name : names) {
    for (auto at = name.find("\"\""); at < name.size(); at = name.find("\"\"", at + 1)) {
      name.erase(at, 1);
    }
  }
  return names;
}

std::vector<std::string> names_in_comments(const std::vector<std::string>& comments,
                                           const TableShape& shape, char delimiter,
                                           const ReadOptions& options) {
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    for (const char separator : {delimiter == kBlanks ? ',' : delimiter, kBlanks}) {
      const SampledRow row({*comment, 0}, separator);
      if (!shape.fits(row) || std::ranges::any_of(row.cells, is_number)) continue;
      auto names = names_in(row, shape);
      const bool is_last = comment == comments.rbegin();
      if ((is_last && shape.width > 1) || is_named(names, options)) return names;
    }
  }
  return {};
}

bool may_be_header(const SampledRow& first, const SampledRow& second, const TableShape& shape) {
  const auto counts_up = [](const SampledRow& row) {
    if (row.filled < 2) return false;
    const auto before = parse_count(row.cells[row.filled - 2]);
    return before && parse_count(row.cells[row.filled - 1]) == *before + 1;
  };
  return !shape.holds_data(first) || (counts_up(first) && !counts_up(second));
}

Preamble find_preamble(const std::vector<SampledRow>& rows, const TableShape& shape,
                       const ReadOptions& options) {
  std::size_t data = counts_columns(rows[0]) && rows.size() > 1 ? 1 : 0;
  while (data + 1 < rows.size() && !shape.holds_data(rows[data])) ++data;

  // The best header is one that --column names, then one without numbers.
  std::optional<std::size_t> header;
  int best = 0;
  for (std::size_t i = 0; i < data; ++i) {
    const auto names = names_in(rows[i], shape);
    if (names.empty()) continue;
    const bool has_number = std::ranges::any_of(names, is_number) && !counts_columns(rows[i]);
    const int merit = is_named(names, options) ? 3 : has_number ? 1 : 2;
    const bool just_below = header && rows[i].line.number == rows[i - 1].line.number + 1;
    const bool may_be_below_header = shape.width > 1 && merit == 2 && just_below;
    if (merit > best || (merit == best && !may_be_below_header)) {
      header = i;
      best = merit;
    }
  }
  // A row of words and numbers may be data with a fault, so only --skip-lines skips it.
  if (best == 1) return {std::nullopt, header.value_or(0)};
  if (!header) return {header, data};
  std::size_t first = *header + 1;
  while (first < data && continues_header(rows[first], shape)) ++first;
  return {header, first};
}

}  // namespace redscope
