#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "src/input/collector.hpp"
#include "src/input/fields.hpp"
#include "src/input/formats.hpp"
#include "src/input/marked_rows.hpp"
#include "src/input/text_layout.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

bool labels_summary(std::string_view cell) {
  constexpr std::array<std::string_view, 10> kLabels{"total",   "totals", "subtotal", "grand total",
                                                     "sum",     "summe",  "gesamt",   "mean",
                                                     "average", "avg"};
  if (cell.empty() || !is_letter(cell[0])) return false;
  const std::string label = lower_case(trim(cell.substr(0, cell.find_first_of(":("))));
  return label.starts_with("total ") || std::ranges::find(kLabels, label) != kLabels.end();
}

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

  Numbers read() { return layout_.is_list ? read_list() : read_table(); }

 private:
  std::optional<Line> next_row() {
    while (const auto line = lines_.next()) {
      if (line->number <= layout_.last_title_line) continue;
      if (!holds_no_data(line->text, layout_.comment_marks)) return line;
      marked_rows_.watch(*line);
    }
    return std::nullopt;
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
    if (rows > 1 && widest > 1) note_flattened(rows, widest);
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
      watch_for_summary(cells, line->number);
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
    settle_summary();
    if (const auto note = marked_rows_.note()) values_.note(*note);
    if (!options_.keeps_shape) return values_.finish(layout_.columns.describe(chosen));
    Numbers numbers = values_.finish();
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

  void watch_for_summary(const std::vector<std::string_view>& cells, std::size_t line) {
    const auto label = std::ranges::find_if(cells, [](auto cell) { return !cell.empty(); });
    const bool is_summary = label != cells.end() && labels_summary(*label);
    if (is_summary && !summary_) summary_ = Summary{excerpt(*label), line, values_.size(), true};
    if (!is_summary && summary_) summary_->closes_table = false;
    if (cells[0].empty()) ++unlabelled_rows_;
    unlabelled_last_line_ = cells[0].empty() && values_.size() > 0 ? line : 0;
  }

  void settle_summary() {
    if (summary_ && summary_->closes_table && summary_->values_before > 0) {
      values_.truncate(summary_->values_before);
      values_.note(fmt::format("The closing summary, from line {} (\"{}\"), was left out.",
                               summary_->line, summary_->label));
    } else if (summary_) {
      values_.note(fmt::format("Line {} (\"{}\") looks like a summary, but was read as data.",
                               summary_->line, summary_->label));
    } else if (unlabelled_rows_ == 1 && unlabelled_last_line_ > 0) {
      values_.note(
          fmt::format("Line {} starts with an empty cell, as a total might, but was read "
                      "as data.",
                      unlabelled_last_line_));
    }
  }

  /// The first row with a label such as "Total".
  struct Summary {
    std::string label;
    std::size_t line;
    std::size_t values_before;
    bool closes_table;
  };

  LineReader& lines_;
  const ReadOptions& options_;
  TextLayout layout_;
  Collector values_;
  MarkedRows marked_rows_;
  std::optional<Summary> summary_;
  std::size_t unlabelled_rows_ = 0;
  std::size_t unlabelled_last_line_ = 0;
};

}  // namespace

Numbers read_text(LineReader& lines, const ReadOptions& options) {
  return TextReader(lines, options).read();
}

}  // namespace redscope
