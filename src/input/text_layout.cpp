#include "src/input/text_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "src/input/fields.hpp"
#include "src/input/number_parser.hpp"
#include "src/input/text_header.hpp"
#include "src/input/text_sample.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

// Chosen limits: the lines that decide the layout, and the comments searched for a header.
constexpr std::size_t kSampledLines = 1000;
constexpr std::size_t kCommentsKept = 20;

/// The first lines of a text.
struct FirstLines {
  std::vector<std::string> comments;  ///< the last of those that open the text, if they have words
  std::vector<std::pair<std::string, std::size_t>> comment_lines;  ///< the last, whole and numbered
  std::vector<Line> lines;        ///< without comments and blank rows
  std::optional<char> delimiter;  ///< from --delimiter or a spreadsheet's "sep=;"
};

std::optional<char> parse_delimiter(const std::string& word) {
  if (word.empty()) return std::nullopt;
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return kBlanks;
  if (word.size() > 1 || is_digit(word[0]) || is_letter(word[0]) || contains("+-.\"", word[0])) {
    throw UserError("--delimiter is tab, space, or one character that is no part of a number");
  }
  return word[0];
}

std::string parse_comment_marks(const std::string& word) {
  if (word == "none") return "";
  if (word.find_first_not_of(kCommentMarks) != std::string::npos) {
    throw UserError("--comments is none, or some of the marks # % @ ! //");
  }
  return word.empty() ? std::string(kCommentMarks) : word;
}

template <class Item>
void keep_last(std::vector<Item>& items, Item item) {
  if (items.size() == kCommentsKept) items.erase(items.begin());
  items.push_back(std::move(item));
}

FirstLines take_sample(LineReader& lines, const ReadOptions& options, std::string_view marks) {
  FirstLines sample;
  sample.delimiter = parse_delimiter(options.delimiter);
  for (auto ahead = lines.look_ahead(1); !ahead.empty(); ahead = lines.look_ahead(1)) {
    const std::string_view text = ahead[0].text;
    if (text.size() == 5 && lower_case(text).starts_with("sep=")) {
      sample.delimiter = sample.delimiter.value_or(text[4]);
    } else if (!holds_no_data(text, marks)) {
      break;
    } else if (const auto comment = comment_in(text, marks)) {
      if (std::ranges::any_of(*comment, is_letter))
        keep_last(sample.comments, std::string(*comment));
      keep_last(sample.comment_lines, {std::string(text), ahead[0].number});
    }
    lines.next();
  }
  sample.lines = lines.look_ahead(kSampledLines);
  std::erase_if(sample.lines, [&](const Line& line) { return holds_no_data(line.text, marks); });
  return sample;
}

/// The first cell with a comma that can be read in only one way decides. A decimal point before it
/// rules out decimal commas.
char find_decimal(std::span<const SampledRow> data, const LineReader& lines) {
  std::optional<Line> doubtful;
  bool has_point = false;
  for (const SampledRow& row : data) {
    for (const std::string_view cell : row.cells) {
      const DecimalMark mark = decimal_mark_of(cell);
      if (!contains(cell, ',')) {
        has_point = has_point || (mark == DecimalMark::point && parse_real(cell));
        continue;
      }
      if (mark == DecimalMark::point) return '.';
      if (mark == DecimalMark::comma) return has_point ? '.' : ',';
      if (mark == DecimalMark::either && !doubtful) doubtful = Line{cell, row.line.number};
    }
  }
  if (doubtful && !has_point) throw lines.error(doubtful->number, why_not_a_number(doubtful->text));
  return '.';
}

/// Refuses "1,5" where neither the options nor a header tell two columns from one number.
void require_clear_commas(std::span<const SampledRow> data, const TextLayout& layout,
                          const LineReader& lines, const ReadOptions& options) {
  if (!layout.columns.names.empty() || options.wanted > 1) return;
  if (layout.delimiter == ',' && !options.columns.empty() && options.columns[0] != "1") return;
  const auto may_be_numbers = [](const SampledRow& row) {
    return commas_may_be_in_numbers(row.line.text);
  };
  const auto example = std::ranges::find_if(data, [&](const SampledRow& row) {
    if (layout.delimiter == kBlanks && contains(row.line.text, '.') && row.filled == 1)
      return false;
    return contains(row.line.text, ',') && !contains(row.line.text, '"');
  });
  if (example == data.end() || !std::ranges::all_of(data, may_be_numbers)) return;
  const bool thousands = without_thousands(trim(example->line.text), '.').has_value();
  if (options.decimal == "point" && !thousands) return;
  throw lines.error(
      example->line.number,
      fmt::format("\"{}\" can be read in two ways; give --decimal comma for decimal commas, or "
                  "--delimiter , for columns{}",
                  excerpt(trim(example->line.text)),
                  thousands ? ", or --delimiter space --decimal point for thousands" : ""));
}

bool is_list(std::span<const SampledRow> data, const TextLayout& layout,
             const ReadOptions& options) {
  if (!options.columns.empty() || options.wanted > 1 || options.keeps_shape) return false;
  const bool has_repeat = std::ranges::any_of(data, [](const SampledRow& row) {
    return std::ranges::any_of(row.cells, [](auto cell) { return split_repeat(cell).count > 1; });
  });
  if (has_repeat) return layout.columns.names.size() <= 1;
  if (!layout.columns.names.empty()) return false;
  if (data.size() == 1) return true;
  if (layout.delimiter != kBlanks) {
    const auto continues = [&](const SampledRow& row) {
      return row.filled == data[0].filled && row.cells.size() == row.filled + 1;
    };
    return layout.delimiter == ',' && std::ranges::all_of(data.first(data.size() - 1), continues) &&
           data.back().cells.size() <= data[0].filled;
  }
  // If all rows are equally long, a title line may really be a header with blanks in its names.
  const auto is_full = [&](const SampledRow& row) { return row.filled == layout.columns.count; };
  return options.all_columns || !layout.has_title() || !std::ranges::all_of(data, is_full);
}

void note_skipped(const std::vector<SampledRow>& rows, const Preamble& preamble, TextLayout& layout,
                  const ReadOptions& options) {
  constexpr std::size_t kMostQuoted = 3;
  std::size_t skipped = 0;
  for (std::size_t i = 0; i < preamble.first_data; ++i) {
    const Line& line = rows[i].line;
    const bool is_header = preamble.header == i;
    if (is_header && (is_named(layout.columns.names, options) || layout.columns.count > 1)) {
      continue;
    }
    if (++skipped > kMostQuoted) continue;
    layout.notes.push_back(fmt::format("Line {} (\"{}\") was skipped as a {}.", line.number,
                                       excerpt(trim(line.text)), is_header ? "header" : "title"));
  }
  if (skipped > kMostQuoted) {
    layout.notes.push_back(fmt::format("In all, {} lines were skipped; the data start on line {}.",
                                       skipped, layout.first_data_line));
  }
}

}  // namespace

TextLayout find_layout(LineReader& lines, const ReadOptions& options) {
  TextLayout layout;
  layout.comment_marks = parse_comment_marks(options.comments);
  const FirstLines sample = take_sample(lines, options, layout.comment_marks);
  if (sample.lines.empty()) {
    throw lines.source().error(
        sample.comment_lines.empty()
            ? "there are no numbers in it"
            : "there are no numbers in it, only comments (--comments none reads those as data)");
  }
  // Under a header that --column names in full, there is one column, whatever commas it holds.
  const bool one_column = std::ranges::any_of(sample.lines, [&](const Line& line) {
    return line.text.size() < 200 && is_named({std::string(trim(line.text))}, options);
  });
  const DelimiterRules rules{.has_decimal_commas = options.decimal == "comma" || one_column};
  layout.delimiter = sample.delimiter ? *sample.delimiter : find_delimiter(sample.lines, rules);
  std::vector<SampledRow> rows;
  rows.reserve(sample.lines.size());
  for (const Line& line : sample.lines) rows.emplace_back(line, layout.delimiter);
  const TableShape shape(rows);
  if (shape.width == 0) {
    const SampledRow& last = rows.back();
    throw lines.error(last.line.number,
                      fmt::format("no numbers were found up to here (--delimiter, --comments and "
                                  "--skip-lines may help): {}",
                                  why_not_a_number(last.cells.empty() ? "" : last.cells[0])));
  }

  const Preamble preamble = find_preamble(rows, shape, options);
  const auto data = std::span<const SampledRow>(rows).subspan(preamble.first_data);
  layout.first_data_line = data[0].line.number;
  if (preamble.first_data > 0) layout.last_title_line = rows[preamble.first_data - 1].line.number;
  layout.columns.names = preamble.header
                             ? names_in(rows[*preamble.header], shape)
                             : names_in_comments(sample.comments, shape, layout.delimiter, options);
  if (layout.columns.names.empty() && !layout.has_title())
    layout.comments_above = sample.comment_lines;
  layout.numeric = shape.numeric;
  layout.columns.count = std::max(shape.width, layout.columns.names.size());
  if (!sample.delimiter && options.decimal != "comma" && contains(", ", layout.delimiter)) {
    require_clear_commas(data, layout, lines, options);
  }
  layout.decimal = options.decimal.empty()      ? find_decimal(data, lines)
                   : options.decimal == "comma" ? ','
                                                : '.';
  const bool has_labels = data.size() > 1 && std::ranges::count(shape.numeric, false) > 0 &&
                          std::ranges::none_of(data, [](const SampledRow& row) {
                            return std::ranges::all_of(row.cells, is_meant_as_number);
                          });
  layout.is_list = !has_labels && is_list(data, layout, options);
  if (!layout.is_list && layout.columns.count > kMostColumns) {
    throw lines.error(layout.first_data_line,
                      fmt::format("a table has at most {} columns; transpose it", kMostColumns));
  }
  note_skipped(rows, preamble, layout, options);
  if (layout.columns.names.empty() && data.size() > 1 && !options.skip_lines) {
    layout.may_have_header =
        may_be_header(data, layout.delimiter) || (!layout.is_list && !shape.holds_data(data[0]));
    layout.leading_count = leading_count(data);
  }
  return layout;
}

}  // namespace redscope
