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

/// Whether it holds a number that is written with more than digits and a sign.
bool has_real(const SampledRow& row) {
  return std::ranges::any_of(row.cells, [](std::string_view cell) {
    return cell.find_first_not_of("+-0123456789") != std::string_view::npos && is_number(cell);
  });
}

/// None unless all its numbers are bare digits.
std::vector<std::uint64_t> whole_numbers_in(const SampledRow& row) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view cell : row.cells) {
    if (const auto number = parse_count(cell)) {
      numbers.push_back(*number);
    } else if (is_number(cell)) {
      return {};
    }
  }
  return numbers;
}

/// 0 unless they rise in equal steps.
std::uint64_t even_step(const std::vector<std::uint64_t>& numbers) {
  if (numbers.size() < 2 || numbers[1] < numbers[0]) return 0;
  const std::uint64_t step = numbers[1] - numbers[0];
  for (std::size_t i = 2; i < numbers.size(); ++i) {
    if (numbers[i] != numbers[i - 1] + step) return 0;
  }
  return step;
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

bool may_be_header(std::span<const SampledRow> data, char delimiter) {
  const std::vector<std::uint64_t> first = whole_numbers_in(data[0]);
  if (first.empty() || data[0].filled != data[1].filled) return false;
  const std::vector<std::uint64_t> second = whole_numbers_in(data[1]);
  const bool is_year = first[0] >= 1900 && first[0] <= 2100;
  const bool has_only_reals_below = std::ranges::all_of(data.subspan(1), has_real);
  if (first.size() == 1) return is_year && has_only_reals_below;
  // Between blanks, "0 1" is far more often a time and a value.
  if (first.size() == 2) {
    return (is_year || (first[0] == 0 && delimiter != kBlanks)) && even_step(first) == 1 &&
           even_step(second) != 1;
  }
  const bool rises = std::ranges::adjacent_find(first, std::greater_equal()) == first.end();
  return (even_step(first) > 0 && even_step(second) == 0) || (rises && has_only_reals_below);
}

std::optional<std::uint64_t> leading_count(std::span<const SampledRow> data) {
  const std::vector<std::uint64_t> first = whole_numbers_in(data[0]);
  constexpr std::uint64_t kFewest = 3;  // a smaller one fits by chance
  if (first.empty() || first.size() < data[0].filled || first[0] < kFewest) return std::nullopt;
  return std::ranges::any_of(data, has_real) ? std::optional(first[0]) : std::nullopt;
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
