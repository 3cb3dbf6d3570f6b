#include "src/input/text_sample.hpp"

#include <algorithm>
#include <map>

#include "src/input/fields.hpp"
#include "src/input/number_parser.hpp"
#include "support/characters.hpp"
#include "support/dates.hpp"

namespace redscope {
namespace {

bool has_number(const SampledRow& row) { return std::ranges::any_of(row.cells, is_number); }

/// The commonest vote. Titles come first, so a tie goes to the later one.
template <typename Vote>
Vote majority(const std::vector<Vote>& votes, Vote winner) {
  std::map<Vote, std::size_t> counts;
  for (const Vote vote : votes) {
    const std::size_t count = ++counts[vote];
    if (count >= counts[winner]) winner = vote;
  }
  return winner;
}

}  // namespace

SampledRow::SampledRow(Line line, char delimiter) : line(line) {
  Fields fields(line.text, delimiter);
  while (cells.size() <= kMostColumns) {
    const auto cell = fields.next();
    if (!cell) break;
    cells.push_back(*cell);
    if (!cell->empty()) filled = cells.size();
  }
}

bool is_number(std::string_view cell) {
  return decimal_mark_of(split_repeat(cell).value) != DecimalMark::neither;
}

bool is_meant_as_number(std::string_view cell) {
  if (marks_missing_value(cell) || is_number(cell)) return true;
  const auto digits = std::ranges::count_if(cell, is_digit);
  if (digits == 0 || looks_like_date(cell)) return false;
  const auto letters = std::ranges::count_if(cell, is_letter);
  const std::size_t mark = cell.find_first_of(".,");
  const bool has_fraction = mark < cell.size() - 1 && is_digit(cell[mark + 1]);
  // 1.5kcal, 1O0 and l.5 are values; 2theta, x1 and T300 are names.
  if (is_letter(cell[0])) return has_fraction && digits >= letters;
  return has_fraction || digits >= letters;
}

bool commas_may_be_in_numbers(std::string_view line) {
  return std::ranges::all_of(SampledRow({line, 0}, kBlanks).cells, [](std::string_view word) {
    if (without_thousands(word, '.') || without_thousands(word, ',')) return true;
    const std::size_t comma = word.find(',');
    const bool between_digits = comma > 0 && comma < word.size() - 1 && is_digit(word[comma - 1]) &&
                                is_digit(word[comma + 1]);
    return comma == std::string_view::npos ||
           (between_digits && parse_real(word, FloatType::f64, ','));
  });
}

char find_delimiter(const std::vector<Line>& lines, const DelimiterRules& rules) {
  const std::string candidates = std::string(rules.candidates) + kBlanks;
  std::vector<char> votes;
  for (const Line& line : lines) {
    for (const char delimiter : candidates) {
      if (delimiter != kBlanks && !contains(trim(line.text), delimiter)) continue;
      if (delimiter == ',' && rules.has_decimal_commas && commas_may_be_in_numbers(line.text))
        continue;
      const SampledRow row(line, delimiter);
      if (delimiter != kBlanks && row.cells.size() < 2) continue;
      if (rules.needs_number && !has_number(row)) continue;
      // A closing comma carries a list on to the next row, which may hold just one value.
      const bool continues = delimiter == ',' && row.filled < row.cells.size();
      votes.insert(votes.end(), continues ? 2 : 1, delimiter);
      break;
    }
  }
  return majority(votes, kBlanks);
}

TableShape::TableShape(const std::vector<SampledRow>& rows) {
  std::vector<std::size_t> votes;
  for (const SampledRow& row : rows) {
    if (has_number(row)) votes.push_back(row.cells.size());
  }
  padded_width = majority(votes, std::size_t{0});
  std::vector<int> numeric_score(padded_width);  // by column: numbers raise it, and words lower it
  for (const SampledRow& row : rows) {
    if (row.cells.size() != padded_width || !has_number(row)) continue;
    width = std::max(width, row.filled);
    for (std::size_t i = 0; i < row.filled; ++i) {
      if (is_number(row.cells[i])) {
        numeric_score[i] += 3;  // a tie between one title and one row of data goes to the data
      } else if (!marks_missing_value(row.cells[i])) {
        numeric_score[i] -= 2;
      }
    }
  }
  for (std::size_t i = 0; i < width; ++i) numeric.push_back(numeric_score[i] > 0);
}

bool TableShape::holds_data(const SampledRow& row) const {
  if (row.filled == 0 || std::ranges::all_of(row.cells, is_meant_as_number)) return true;
  if (width == 1 && !row.cells[0].empty()) {
    const std::string_view first = row.cells[0];
    // "1.5 eV" is a bad value, and "2024 test results" a title.
    return is_meant_as_number(first) && !(all_digits(first) && row.filled > 2) &&
           std::ranges::any_of(first, is_digit);
  }
  if (row.cells.size() < width) return false;
  bool some_value = false;
  for (std::size_t i = 0; i < width; ++i) {
    if (!numeric[i]) continue;
    if (!is_meant_as_number(row.cells[i])) return false;
    some_value = some_value || !row.cells[i].empty();
  }
  return some_value;
}

}  // namespace redscope
