#include "src/input/matrix_market.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/input/collector.hpp"
#include "src/input/columns.hpp"
#include "src/input/fields.hpp"
#include "src/input/formats.hpp"
#include "src/input/text_sample.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace matrix_market {
namespace {

std::optional<SampledRow> next_row(LineReader& lines) {
  while (const auto line = lines.next()) {
    if (!holds_no_data(line->text)) return SampledRow(*line, kBlanks);
  }
  return std::nullopt;
}

Header read_banner(LineReader& lines) {
  auto line = lines.next();
  while (line && lower_case(line->text).find("%matrixmarket") == std::string::npos) {
    if (!holds_no_data(line->text)) {
      throw lines.error(line->number, "text comes before the Matrix Market banner; remove it");
    }
    line = lines.next();
  }
  const std::size_t number = line ? line->number : 1;
  const std::string banner = lower_case(line ? line->text : "");
  if (banner.find("\xC2\xA0") != std::string::npos)
    throw lines.error(number, "the banner holds a no-break space; use plain spaces");
  const auto words = SampledRow({banner, number}, kBlanks).cells;
  const auto require = [&](std::size_t i, std::initializer_list<std::string_view> known) {
    if (i < words.size() && std::ranges::find(known, words[i]) != known.end()) return;
    throw lines.error(number,
                      fmt::format("the banner {}; it should be \"%%MatrixMarket matrix "
                                  "array|coordinate real|integer|pattern "
                                  "general|symmetric|skew-symmetric\"",
                                  i < words.size() ? "says " + excerpt(words[i]) : "is cut short"));
  };
  require(1, {"matrix"});
  require(2, {"array", "coordinate"});
  require(3, {"real", "double", "integer", words[2] == "array" ? "real" : "pattern"});
  require(4, {"general", "symmetric", "hermitian", "skew-symmetric"});
  return {words[2] == "coordinate", words[3] == "pattern", words[4] != "general",
          words[4] == "skew-symmetric"};
}

/// Returns the number of the line.
std::size_t read_size(LineReader& lines, Header& matrix) {
  const auto row = next_row(lines);
  if (!row) throw lines.source().error("it ends before the size of the matrix");
  std::vector<std::size_t> sizes;
  for (const std::string_view cell : row->cells) {
    if (const auto size = parse_count(cell)) sizes.push_back(*size);
  }
  if (sizes.size() != row->cells.size() || sizes.size() != (matrix.coordinate ? 3 : 2)) {
    throw lines.error(row->line.number, matrix.coordinate ? "expected \"ROWS COLUMNS ENTRIES\""
                                                          : "expected \"ROWS COLUMNS\"");
  }
  matrix.rows = sizes[0];
  matrix.columns = sizes[1];
  if (matrix.mirrored && matrix.rows != matrix.columns) {
    throw lines.error(row->line.number, "a symmetric matrix must be square");
  }
  const auto rows = static_cast<double>(matrix.rows);
  matrix.entries = matrix.coordinate ? static_cast<double>(sizes[2])
                   : matrix.mirrored ? rows * (matrix.skew ? rows - 1 : rows + 1) / 2
                                     : rows * static_cast<double>(matrix.columns);
  return row->line.number;
}

class EntryReader {
 public:
  EntryReader(LineReader& lines, const Header& matrix, FloatType type)
      : lines_(lines), matrix_(matrix), type_(type), last_{matrix.skew ? 1U : 0U, 1, {}} {}

  std::optional<Entry> next() {
    const auto row = next_row(lines_);
    if (!row) {
      if (count_ == matrix_.entries) return std::nullopt;
      throw lines_.source().error(
          fmt::format("it is cut short, after {:.0f} of {:.0f} entries", count_, matrix_.entries));
    }
    const auto error = [&](std::string_view cause) {
      return lines_.error(row->line.number, cause);
    };
    if (++count_ > matrix_.entries) {
      throw error(fmt::format("there are more than the {:.0f} entries declared", matrix_.entries));
    }
    const std::size_t fields = (matrix_.coordinate ? 2U : 0U) + (matrix_.pattern ? 0U : 1U);
    if (row->cells.size() != fields) {
      throw error(fmt::format("the entry has {} fields, not {}", row->cells.size(), fields));
    }
    const auto number = matrix_.pattern ? Rounded{1, false} : parse_real(row->cells.back(), type_);
    if (!number && parse_real(row->cells.back(), type_, ','))  // no option applies to this format
      throw error(excerpt(row->cells.back()) + " has a comma; Matrix Market needs a decimal point");
    if (!number) throw error(why_not_a_number(row->cells.back()));
    last_.number = *number;
    last_.line = row->line.number;
    if (matrix_.coordinate) {
      place(*row);
    } else if (++last_.row > matrix_.rows) {
      ++last_.column;
      last_.row = matrix_.skew ? last_.column + 1 : matrix_.mirrored ? last_.column : 1;
    }
    return last_;
  }

 private:
  void place(const SampledRow& row) {
    const auto error = [&](std::string_view cause) { return lines_.error(row.line.number, cause); };
    last_.row = parse_count(row.cells[0]).value_or(0);
    last_.column = parse_count(row.cells[1]).value_or(0);
    if (last_.row < 1 || last_.row > matrix_.rows || last_.column < 1 ||
        last_.column > matrix_.columns) {
      throw error(fmt::format("({}, {}) is not in a {} by {} matrix, numbered from 1",
                              excerpt(row.cells[0]), excerpt(row.cells[1]), matrix_.rows,
                              matrix_.columns));
    }
    above_ = above_ || last_.row < last_.column;
    below_ = below_ || last_.row > last_.column;
    if (matrix_.mirrored && above_ && below_) {
      throw error("a symmetric file holds one triangle, and this has both; declare it general");
    }
    if (matrix_.skew && last_.row == last_.column && last_.number.value != 0) {
      throw error("the diagonal of a skew-symmetric matrix must be zero");
    }
  }

  LineReader& lines_;
  const Header& matrix_;
  FloatType type_;
  Entry last_;
  double count_ = 0;
  bool above_ = false;
  bool below_ = false;
};

}  // namespace

Header read_header(LineReader& lines) {
  Header matrix = read_banner(lines);
  matrix.size_line = read_size(lines, matrix);
  return matrix;
}

bool has_banner(LineReader& lines) {
  constexpr std::size_t kLinesSearched = 20;  // a chosen limit
  return std::ranges::any_of(lines.look_ahead(kLinesSearched), [](const Line& line) {
    const std::string start = lower_case(line.text.substr(0, 40));
    return !start.starts_with('#') && start.find("%matrixmarket") != std::string::npos;
  });
}

void read_entries(LineReader& lines, const Header& matrix, FloatType type,
                  const std::function<void(Entry)>& visit) {
  for (EntryReader entries(lines, matrix, type); const auto entry = entries.next();) visit(*entry);
}

}  // namespace matrix_market

namespace {

/// Row by row, with a zero wherever the file has no entry.
Numbers read_dense(LineReader& lines, const matrix_market::Header& matrix,
                   const ReadOptions& options) {
  Collector values(lines.source(), options);
  values.expect(static_cast<double>(matrix.rows) * static_cast<double>(matrix.columns),
                matrix.size_line);
  std::vector<bool> is_set(matrix.rows * matrix.columns);
  while (values.size() < is_set.size()) values.add(0, {0, false});
  const auto set = [&](std::size_t row, std::size_t column, Rounded number, std::size_t line) {
    const std::size_t at = (row - 1) * matrix.columns + column - 1;
    if (is_set[at])
      throw lines.error(line, fmt::format("entry ({}, {}) is given twice", row, column));
    is_set[at] = true;
    values.replace(at, number);
  };
  read_entries(lines, matrix, options.type, [&](matrix_market::Entry entry) {
    set(entry.row, entry.column, entry.number, entry.line);
    if (matrix.skew) entry.number.value = -entry.number.value;
    if (matrix.mirrored && entry.row != entry.column)
      set(entry.column, entry.row, entry.number, entry.line);
  });
  if (matrix.pattern) values.note("The matrix is a pattern, so each entry counts as 1.");
  Numbers numbers = values.finish();
  numbers.shape = {matrix.rows, matrix.columns};
  return numbers;
}

}  // namespace

Numbers read_matrix_market(LineReader& lines, const ReadOptions& options) {
  const auto matrix = matrix_market::read_header(lines);
  if (options.keeps_shape) return read_dense(lines, matrix, options);
  const Columns columns{matrix.columns, {}};
  std::vector<std::size_t> chosen;
  if (!options.columns.empty() || options.wanted > 1) {
    if (matrix.coordinate || matrix.mirrored) {
      throw lines.source().error("columns can be taken only from a general array");
    }
    chosen = columns.choose(options, lines.source());
  }
  Collector values(lines.source(), options);
  values.expect(chosen.empty() ? matrix.entries * (matrix.mirrored ? 2 : 1)
                               : static_cast<double>(matrix.rows),
                matrix.size_line);

  read_entries(lines, matrix, options.type, [&](matrix_market::Entry entry) {
    for (std::size_t array = 0; array < chosen.size(); ++array) {
      if (chosen[array] + 1 == entry.column) values.add(array, entry.number);
    }
    if (chosen.empty()) values.add(0, entry.number);
    if (matrix.mirrored && entry.row != entry.column) {
      const auto [value, out_of_range, lost] = entry.number;
      if (matrix.skew) entry.number = {-value, out_of_range, -lost};
      values.add(0, entry.number);
    }
  });
  if (matrix.skew && !matrix.coordinate) {
    for (std::size_t i = 0; i < matrix.rows; ++i) values.add(0, {0, false});  // the diagonal
  }
  if (matrix.mirrored) {
    values.note(
        fmt::format("The {:.0f} stored entries of the {}symmetric matrix were expanded to "
                    "all {}.",
                    matrix.entries, matrix.skew ? "skew-" : "", values.size()));
  }
  if (matrix.pattern) values.note("The matrix is a pattern, so each entry counts as 1.");
  return values.finish(chosen.empty() ? "" : columns.describe(chosen));
}

}  // namespace redscope
