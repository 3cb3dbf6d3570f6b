#include "src/diff/text_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "src/input/fields.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// More than anyone reads. The numbers of any further columns make one more.
constexpr std::size_t kMostNamedColumns = 5000;

std::vector<std::string_view> cells_of(std::string_view line, char delimiter) {
  std::vector<std::string_view> cells;
  for (Fields fields(line, delimiter); const auto cell = fields.next();) cells.push_back(*cell);
  return cells;
}

/// "Total energy" from "  Total energy  = ".
std::string label_in(std::string_view words) {
  const auto is_kept = [](char c) { return is_in_word(c) || (c & 0x80) != 0; };
  while (!words.empty() && !is_kept(words.front())) words.remove_prefix(1);
  while (!words.empty() && !is_kept(words.back()) && !contains(")]", words.back()))
    words.remove_suffix(1);
  std::string label;
  for (const char c : words) {
    if (!is_blank(c) || !label.ends_with(' ')) label += is_blank(c) ? ' ' : c;
  }
  return excerpt(label);
}

class ColumnFinder {
 public:
  ColumnFinder(const Printout& text, const std::optional<TextLayout>& table)
      : text_(text), table_(table) {}

  TextColumns find() {
    found_.of_number.reserve(text_.numbers().size());
    for (std::size_t index = 0; index < text_.lines().size(); ++index) {
      const Printout::Line line = text_.lines()[index];
      if (line.numbers > 0 && !add_table_row(index, line)) add_other_line(index, line);
    }
    return std::move(found_);
  }

 private:
  /// The heading or the skeleton, and the place in the line.
  using Key = std::pair<std::uint64_t, std::size_t>;

  template <class MakeName>
  void add_number(Key key, MakeName make_name) {
    if (found_.names.size() >= kMostNamedColumns && !known_.contains(key)) key = {0, SIZE_MAX};
    const auto [entry, is_new] = known_.try_emplace(key, found_.names.size());
    if (is_new) {
      std::string name = key.second == SIZE_MAX ? "(other numbers)" : make_name();
      if (const std::size_t uses = ++uses_[name]; uses > 1) name += fmt::format(" ({})", uses);
      found_.names.push_back(std::move(name));
    }
    found_.of_number.push_back(static_cast<std::uint16_t>(entry->second));
  }

  bool add_table_row(std::size_t index, const Printout::Line& line) {
    const std::string_view row = text_.line(index);
    if (!table_ || index + 1 < table_->first_data_line || holds_no_data(row)) return false;
    const std::vector<std::string_view> cells = cells_of(row, table_->delimiter);
    const std::vector<std::string>& names = table_->columns.names;
    // Between blanks, a line of prose may have as many words as the table has columns.
    const bool has_labels = std::ranges::count(table_->numeric, false) > 0;
    if (cells.size() != table_->columns.count ||
        (table_->delimiter == kBlanks && line.has_words && !has_labels)) {
      return false;
    }
    for (std::size_t i = 0, cell = 0; i < line.numbers; ++i) {
      const char* const start = text_.number(line.first_number + i).data();
      while (cell + 1 < cells.size() && start >= cells[cell].data() + cells[cell].size()) ++cell;
      add_number({0, cell}, [&] {
        return cell < names.size() && !names[cell].empty() ? names[cell]
                                                           : fmt::format("column {}", cell + 1);
      });
    }
    return true;
  }

  void add_other_line(std::size_t index, const Printout::Line& line) {
    const Printout::Line heading = text_.lines()[line.heading];
    const std::uint64_t kind = line.has_words ? line.skeleton : line.skeleton ^ heading.skeleton;
    std::vector<std::string_view> titles;
    for (std::size_t i = 0; i < line.numbers; ++i) {
      add_number({kind | 1, i}, [&] {
        if (line.has_words) return name_in_words(index, line, i);
        if (titles.empty() && heading.numbers == 0) {
          const std::string_view above = text_.line(line.heading);
          titles = cells_of(comment_in(above).value_or(above), kBlanks);
        }
        return titles.size() == line.numbers ? std::string(titles[i])
                                             : fmt::format("column {}", i + 1);
      });
    }
  }

  [[nodiscard]] std::string name_in_words(std::size_t index, const Printout::Line& line,
                                          std::size_t place) const {
    for (std::size_t i = place + 1; i-- > 0;) {
      if (std::string label = label_in(text_.before_number(line, i)); !label.empty()) return label;
    }
    const std::string after = label_in(text_.before_number(line, place + 1));
    return after.empty() ? fmt::format("line {}", index + 1) : after;
  }

  const Printout& text_;
  const std::optional<TextLayout>& table_;
  TextColumns found_;
  std::map<Key, std::size_t> known_;
  std::map<std::string, std::size_t> uses_;  // of each name
};

}  // namespace

std::optional<TextLayout> table_layout(const std::string& path, const std::string& decimal) {
  try {
    ByteSource bytes(path);
    LineReader lines(bytes);
    ReadOptions options;
    options.decimal = decimal;
    options.keeps_shape = true;
    TextLayout layout = find_layout(lines, options);
    if (layout.delimiter != kBlanks || !layout.columns.names.empty()) return layout;
  } catch (const UserError&) {
    // What is no table is compared as a log.
  }
  return std::nullopt;
}

TextColumns columns_of(const Printout& text, const std::optional<TextLayout>& table) {
  return ColumnFinder(text, table).find();
}

}  // namespace redscope
