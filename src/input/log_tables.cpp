// A table in a log is a line of words, with rows of as many numbers right under it.

#include <fmt/core.h>

#include <utility>
#include "src/input/collector.hpp"

#include "src/input/columns.hpp"
#include "src/input/fields.hpp"
#include "src/input/fields/text_cursor.hpp"
#include "src/input/formats.hpp"
#include "src/input/text_sample.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

using LogCells = std::vector<std::string_view>;

bool is_all_numbers(const LogCells& cells) {
  return !cells.empty() &&
         std::ranges::all_of(cells, [](auto cell) { return parse_real(cell).has_value(); });
}

/// Such as a rule under a heading.
bool is_rule(std::string_view line) {
  return !trim(line).empty() && line.find_first_not_of("-=_+| \t") == std::string_view::npos;
}

class LogReader {
 public:
  LogReader(LineReader& lines, const ReadOptions& options, bool is_known)
      : lines_(lines), options_(options), is_known_(is_known), values_(lines.source(), options) {}

  std::optional<Numbers> read() {
    while (const auto line = lines_.next()) {
      if (is_rule(line->text) || (is_known_ && take_pairs(*line))) continue;
      split(line->text);
      const bool is_numbers = is_all_numbers(cells_);
      if (is_numbers && cells_.size() == heading_.size() && !start_table()) return std::nullopt;
      if (is_numbers && cells_.size() == table_.count) {
        add_row(line->number);
      } else if (table_.count > 0) {
        pass_over(*line);
        if (is_known_ && !chosen_.empty()) continue;  // no heading comes before the table's end
      }
      has_other_text_ |= !heading_.empty() && table_.count == 0;
      heading_.clear();
      if (!is_numbers && may_be_heading()) heading_.assign(cells_.begin(), cells_.end());
      has_other_text_ |= heading_.empty() && table_.count == 0 && !holds_no_data(line->text);
    }
    close_block();
    return finish();
  }

 private:
  void split(std::string_view line) {
    cells_.clear();
    if (const auto comment = comment_in(line, "#")) line = *comment;
    for (Fields fields(line, kBlanks); const auto cell = fields.next();) {
      if (*cell != "|") cells_.push_back(*cell);
      if (cells_.size() > kMostColumns) return cells_.clear();
    }
  }

  /// LAMMPS's style "multi" has a block for each step: "---- Step 50 ---- CPU = 1.2 (sec) ----",
  /// and then lines of NAME = VALUE. Returns whether the line is part of one.
  bool take_pairs(const Line& line) {
    const bool is_start =
        line.text.starts_with("---") && line.text.find("- Step ") != std::string_view::npos;
    if (is_start) close_block();
    if (!is_start && block_.empty()) return false;
    split(line.text);
    const std::size_t before = block_.size();
    for (std::size_t i = 1; i + 1 < cells_.size(); ++i) {
      const bool is_step = is_start && cells_[i] == "Step";
      if ((!is_step && cells_[i] != "=") || (!is_start && i != 3 * (block_.size() - before) + 1))
        continue;
      if (!parse_real(cells_[i + 1]))
        throw lines_.error(line.number, why_not_a_number(cells_[i + 1]));
      block_.emplace_back(cells_[is_step ? i : i - 1], cells_[i + 1]);
    }
    const bool has_pairs = block_.size() > before;
    if (has_pairs) block_line_ = line.number;
    if (!has_pairs || block_.size() == table_.count || block_.size() > kMostColumns) {
      close_block();
    }
    return has_pairs;
  }

  void close_block() {
    if (block_.empty()) return;
    const auto block = std::exchange(block_, {});
    heading_.clear();
    cells_.clear();
    for (const auto& [name, value] : block) {
      heading_.push_back(name);
      cells_.emplace_back(value);
    }
    if (table_.count == 0) start_table();
    if (heading_ != table_.names)
      throw lines_.error(
          block_line_,
          "this step has other values than the first; if the log was cut short, delete it");
    add_row(block_line_);
    heading_.clear();
    cells_.clear();
  }

  /// A label with a colon starts a message, such as a warning.
  [[nodiscard]] bool may_be_heading() const {
    return !cells_.empty() && !cells_[0].ends_with(':') && cells_.back() != "=" &&
           std::ranges::none_of(cells_, [](auto cell) { return parse_real(cell).has_value(); });
  }

  /// Returns false for a plain table, which has nothing above it and is held to stricter rules.
  bool start_table() {
    table_ = {heading_.size(), heading_};
    chosen_.clear();
    waiting_ = 0;
    const auto has = [&](const std::string& wanted) {
      return std::ranges::any_of(heading_,
                                 [&](const std::string& name) {
                                   return lower_case(name) == lower_case(trim(wanted));
                                 }) ||
             (is_known_ && all_digits(wanted));
    };
    if (!first_table_) first_table_ = table_;
    const bool is_wanted = options_.all_columns ? is_known_
                                                : !options_.columns.empty() &&
                                                      std::ranges::all_of(options_.columns, has);
    if (!is_wanted) {
      has_other_text_ = true;
      return true;
    }
    if (!is_known_ && !has_other_text_ && options_.table == 0) return false;
    ++tables_;
    if (options_.table != 0 && options_.table != tables_) return true;
    chosen_ = table_.choose(options_, lines_.source());
    description_ = table_.describe(chosen_);
    for (std::size_t column = 0; options_.all_columns && column < table_.count; ++column)
      chosen_.push_back(column);
    return true;
  }

  /// LAMMPS and SPARTA open a run with the step that closed the one before. A run of no steps is
  /// another measurement, and is kept.
  bool repeats_last_step() {
    const auto column = std::ranges::find(table_.names, "Step");
    if (!is_known_ || column == table_.names.end()) return false;
    const std::string_view step = cells_[static_cast<std::size_t>(column - table_.names.begin())];
    const bool is_first_row = std::exchange(table_of_step_, tables_) != tables_;
    const bool is_repeat = is_first_row && has_advanced_ && step == last_step_;
    has_advanced_ = !is_first_row;
    last_step_ = step;
    repeated_steps_ += is_repeat ? 1 : 0;
    return is_repeat;
  }

  void add_row(std::size_t line) {
    if (chosen_.empty() || repeats_last_step()) return;
    for (std::size_t i = 0; i < chosen_.size(); ++i)
      values_.add(options_.all_columns ? 0 : i, *parse_real(cells_[chosen_[i]], options_.type));
    if (first_line_ == 0) first_line_ = line;
    last_line_ = line;
    skipped_ += std::exchange(waiting_, 0);
  }

  /// LAMMPS and SPARTA close a table with its time. In any other log, a blank line does.
  void pass_over(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.starts_with("Loop time of") || (text.empty() && !is_known_)) {
      table_ = {};
      chosen_.clear();
      return;
    }
    if (text.empty() || chosen_.empty()) return;
    const bool has_values = !cells_.empty() && std::ranges::all_of(cells_, is_meant_as_number);
    if (has_values && cells_.size() == table_.count) {
      const auto bad = std::ranges::find_if(cells_, [](auto cell) { return !parse_real(cell); });
      throw lines_.error(line.number, why_not_a_number(*bad));
    }
    // LAMMPS's fix print may put numbers of its own between the rows.
    if (has_values && waiting_ == 0) {
      const std::string cause = fmt::format(
          "\"{}\" has {} where the table has {}; if the log was cut short, delete the line",
          excerpt(text), counted(cells_.size(), "field"), table_.count);
      if (!is_known_ || lines_.look_ahead(1).empty()) throw lines_.error(line.number, cause);
    }
    ++waiting_;
  }

  std::optional<Numbers> finish() {
    if (tables_ == 0 && !is_known_) return std::nullopt;
    if (!first_table_) {
      throw lines_.source().error(
          "this log has no table that is read; with LAMMPS, use thermo_modify line one or multi");
    }
    if (tables_ == 0) {
      (void)first_table_->choose(options_, lines_.source());  // throws, and lists the columns
      throw lines_.source().error("give --column NAME");
    }
    if (options_.table > tables_)
      throw lines_.source().error(
          fmt::format("there is no table {}; it has {} with that column", options_.table, tables_));
    values_.note(tables_ > 1 && options_.table == 0
                     ? fmt::format("The rows of {} tables, from line {} to {}, were read as one; "
                                   "--table N takes one.",
                                   tables_, first_line_, last_line_)
                     : fmt::format("The table is on lines {} to {}.", first_line_, last_line_));
    if (repeated_steps_ > 0)
      values_.note(
          fmt::format("{} that two runs share counted once.", counted(repeated_steps_, "step")));
    if (is_known_ && !chosen_.empty())
      values_.note("The log ends inside the table, so its run did not finish.");
    if (skipped_ > 0)
      values_.note(fmt::format("{} of text between the rows {} left out.",
                               counted(skipped_, "line"), skipped_ == 1 ? "was" : "were"));
    return values_.finish(description_);
  }

  LineReader& lines_;
  const ReadOptions& options_;
  bool is_known_;
  Collector values_;
  LogCells cells_;
  std::vector<std::string> heading_;                        // of the line before, if it may be one
  Columns table_;                                           // none between tables
  std::vector<std::pair<std::string, std::string>> block_;  // the names and values of one step
  std::size_t block_line_ = 0;
  std::optional<Columns> first_table_;
  std::vector<std::size_t> chosen_;  // none unless the table is taken
  std::string description_;
  bool has_other_text_ = false;
  std::size_t tables_ = 0;   // that have the columns
  std::size_t waiting_ = 0;  // lines of text since the last row
  std::size_t skipped_ = 0;
  std::size_t first_line_ = 0;
  std::size_t last_line_ = 0;
  std::string last_step_;
  std::size_t table_of_step_ = 0;
  bool has_advanced_ = false;  // that table has had more than one row
  std::size_t repeated_steps_ = 0;
};

}  // namespace

bool starts_as_known_log(std::string_view head) {
  TextCursor text(head);
  const std::string_view program = text.word();
  return (program == "LAMMPS" || program == "SPARTA") && text.word().starts_with('(');
}

std::optional<Numbers> read_log_tables(LineReader& lines, const ReadOptions& options,
                                       bool is_known) {
  return LogReader(lines, options, is_known).read();
}

}  // namespace redscope
