#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "src/input/collector.hpp"
#include "src/input/fields.hpp"
#include "src/input/formats.hpp"
#include "src/input/marked_rows.hpp"
#include "src/input/summary_rows.hpp"
#include "src/input/text_layout.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

class TextReader {
 public:
  TextReader(LineReader& lines, const ReadOptions& options)
      : lines_(lines),
        options_(options),
        layout_(find_layout(lines, options)),
        values_(lines.source(), options),
        marked_rows_(lines, layout_, options) {
    for (const std::string& note : layout_.notes) values_.note(note);
  }

  Numbers read() {
    if (layout_.may_have_header) refuse_first_row("a header");
    return layout_.is_list ? read_list() : read_table();
  }

 private:
  [[noreturn]] void refuse_first_row(std::string_view other_reading) const {
    const std::size_t line = layout_.first_data_line;
    throw lines_.error(line, fmt::format("this line may be data or {}; give --skip-lines {} to "
                                         "leave it out, or --skip-lines {} to read it as data",
                                         other_reading, line, line - 1));
  }

  std::optional<Line> next_row() {
    while (const auto line = lines_.next()) {
      if (line->number <= layout_.last_title_line) continue;
      if (!holds_no_data(line->text, layout_.comment_marks)) {
        gaps_ = empty_lines_;
        return line;
      }
      if (values_.size() > 0 && !comment_in(line->text) && empty_lines_++ == 0)
        first_empty_line_ = line->number;
      marked_rows_.watch(*line);
    }
    return std::nullopt;
  }

  /// With one column, an empty line is how a spreadsheet saves an empty cell.
  void note_gaps() {
    if (gaps_ == 0) return;
    values_.note(fmt::format("Line {} is empty, and was skipped{}; a value may be missing there.",
                             first_empty_line_,
                             gaps_ > 1 ? " with " + counted(gaps_ - 1, "more such line") : ""));
  }

  [[nodiscard]] UserError error(const Line& line, std::string_view cause) const {
    const bool may_be_title =
        line.number == layout_.first_data_line && layout_.columns.names.empty();
    if (!may_be_title) return lines_.error(line.number, cause);
    return lines_.error(line.number, fmt::format("{} (if the line is a title or a header, give "
                                                 "--skip-lines {})",
                                                 cause, line.number));
  }

  [[nodiscard]] Rounded number_in(std::string_view cell, const Line& line) const {
    const char decimal = layout_.decimal;
    if (const auto number = parse_real(cell, options_.type, decimal)) return *number;
    // A single 1,234 may be a mistyped 1.234, unless --decimal has named the mark.
    const bool doubtful =
        options_.decimal.empty() && parse_real(cell, FloatType::f64, decimal == '.' ? ',' : '.');
    if (const auto plain = without_thousands(cell, decimal); plain && !doubtful) {
      if (const auto number = parse_real(*plain, options_.type, decimal)) return *number;
    }
    throw error(line, why_not_a_number(cell, decimal));
  }

  Numbers read_list() {
    std::size_t rows = 0;
    std::size_t widest = 0;
    while (const auto line = next_row()) {
      const std::size_t before = values_.size();
      ++rows;
      // One value to a line is the commonest layout, and needs no splitting.
      if (widest == 1) {
        if (const auto number = parse_real(trim(line->text), options_.type, layout_.decimal)) {
          values_.add(0, *number);
          continue;
        }
      }
      Fields fields(line->text, layout_.delimiter);
      while (const auto field = fields.next()) {
        // A delimiter may close the row.
        if (field->empty() && values_.size() > before && !fields.next()) break;
        const auto [count, text] = split_repeat(*field);
        const Rounded number = number_in(text, *line);
        if (count > 1) values_.expect(count, line->number);
        for (auto i = static_cast<std::size_t>(count); i > 0; --i) values_.add(0, number);
      }
      widest = std::max(widest, values_.size() - before);
    }
    if (layout_.leading_count == rows - 1 || layout_.leading_count == values_.size() - 1)
      refuse_first_row("the count of what follows");
    if (rows > 1 && widest > 1) note_flattened(rows, widest);
    if (widest == 1) note_gaps();
    return values_.finish();
  }

  void note_flattened(std::size_t rows, std::size_t widest) {
    if (options_.all_columns) return;
    const bool equal = values_.size() == rows * widest;
    values_.note(fmt::format("{} rows of {}{} values were read as one list, row by row{}.", rows,
                             equal ? "" : "up to ", widest,
                             equal ? "; --column N takes one column" : ""));
  }

  void split_row(const Line& line, std::vector<std::string_view>& cells) const {
    const std::size_t width = layout_.columns.count;
    cells.clear();
    std::size_t count = 0;
    std::size_t filled = 0;
    for (Fields fields(line.text, layout_.delimiter); const auto cell = fields.next();) {
      if (++count <= width) cells.push_back(*cell);
      if (!cell->empty()) filled = count;
    }
    if (count >= width && filled <= width) return;
    if (line.text.find("**") != std::string_view::npos) throw error(line, why_not_a_number("****"));
    throw error(line, fmt::format("\"{}\" has {} where the table has {}; correct the row, "
                                  "or start it with #",
                                  excerpt(trim(line.text)), counted(count, "field"), width));
  }

  Numbers read_table() {
    // Tab-separated numbers without a header are one list, like those separated by spaces. They
    // are still read as a table, which catches a missing cell.
    const bool flatten = layout_.delimiter == '\t' && layout_.columns.names.empty() &&
                         !layout_.has_title() && options_.columns.empty() && options_.wanted == 1;
    const auto chosen =
        flatten ? std::vector<std::size_t>{} : layout_.columns.choose(options_, lines_.source());
    std::size_t rows = 0;
    const std::size_t labels = options_.keeps_shape && starts_with_labels() ? 1 : 0;
    if (labels > 0) values_.note("The first column was left out, as the labels of the rows.");
    std::vector<std::string_view> cells;
    while (const auto line = next_row()) {
      split_row(*line, cells);
      summary_rows_.watch(cells, line->number, values_.size());
      if (chosen.empty()) {
        for (std::size_t i = labels; i < cells.size(); ++i)
          values_.add(0, number_in(cells[i], *line));
      }
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        values_.add(i, number_in(cells[chosen[i]], *line));
      }
      ++rows;
    }
    if (flatten && layout_.columns.count > 1) note_flattened(rows, layout_.columns.count);
    if (layout_.columns.count == 1) note_gaps();
    if (layout_.leading_count == rows - 1) refuse_first_row("the count of the rows");
    values_.truncate(summary_rows_.values_before_closing(values_.size()));
    if (const auto note = marked_rows_.note()) values_.note(*note);
    Numbers numbers = values_.finish(options_.keeps_shape ? "" : layout_.columns.describe(chosen));
    summary_rows_.settle(numbers, !chosen.empty());
    if (!options_.keeps_shape) return numbers;
    const std::size_t width = layout_.columns.count - labels;
    numbers.shape = {numbers.arrays[0].size() / width, width};
    return numbers;
  }

  /// Words, or numbers under a heading such as "rank". pandas leaves the heading of its index
  /// empty.
  [[nodiscard]] bool starts_with_labels() const {
    constexpr std::array<std::string_view, 8> kHeadings{"",       "id",        "index", "rank",
                                                        "worker", "parameter", "param", "element"};
    if (!layout_.numeric.empty() && !layout_.numeric[0]) return true;
    const auto& names = layout_.columns.names;
    return !names.empty() && std::ranges::count(kHeadings, lower_case(names[0])) > 0;
  }

  LineReader& lines_;
  const ReadOptions& options_;
  TextLayout layout_;
  Collector values_;
  MarkedRows marked_rows_;
  SummaryRows summary_rows_;
  std::size_t empty_lines_ = 0;  // since the first value
  std::size_t gaps_ = 0;         // of those, the ones before the latest row
  std::size_t first_empty_line_ = 0;
};

}  // namespace

Numbers read_text(LineReader& lines, const ReadOptions& options) {
  return TextReader(lines, options).read();
}

}  // namespace redscope
