#include "src/diff/text_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reducers/numbers/parse_real.hpp"
#include "src/diff/tables.hpp"
#include "src/input/fields.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// More than anyone reads. The numbers of any further columns make one more.
constexpr std::size_t kMostNamedColumns = 5000;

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
      : text_(text), table_(table ? &*table : nullptr) {}

  TextColumns find() {
    found_.of_number.reserve(text_.numbers().size());
    for (std::size_t index = 0; index < text_.lines().size(); ++index) {
      const Printout::Line line = text_.lines()[index];
      if (line.numbers > 0 && !add_table_row(index, line))
        line.has_words ? add_line_of_words(index, line) : add_bare_row(line);
      if (line.has_words) last_words_ = index;
      if (trim(text_.line(index)).empty()) is_in_paragraph_ = false;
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
    if (table_ == nullptr || index + 1 < table_->first_data_line || holds_no_data(row))
      return false;
    const std::vector<std::string_view> cells = cells_of(row, table_->delimiter);
    const std::vector<std::string>& names = table_->columns.names;
    if (cells.size() != table_->columns.count || (line.has_words && names.empty())) return false;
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

  /// A heading has a word for each number. It holds on past other words, such as a warning, unless
  /// a blank line has ended its table.
  void add_bare_row(const Printout::Line& line) {
    if (const auto above = std::exchange(last_words_, std::nullopt)) {
      const std::string_view words = text_.line(*above);
      const std::vector<std::string_view> cells =
          cells_of(comment_in(words).value_or(words), kBlanks);
      const auto is_no_title = [](std::string_view cell) {
        return cell.ends_with(':') || parse_real(cell);
      };
      const bool is_heading =
          cells.size() == line.numbers && std::ranges::none_of(cells, is_no_title);
      if (is_heading || !is_in_paragraph_) {
        titles_ = is_heading ? cells : std::vector<std::string_view>();
        heading_ = is_heading ? std::hash<std::string_view>()(trim(words))
                              : text_.lines()[*above].skeleton;
      }
    }
    is_in_paragraph_ = true;
    for (std::size_t i = 0; i < line.numbers; ++i) {
      add_number({(line.skeleton ^ heading_) | 1, i}, [&] {
        return titles_.size() == line.numbers ? std::string(titles_[i])
                                              : fmt::format("column {}", i + 1);
      });
    }
  }

  void add_line_of_words(std::size_t index, const Printout::Line& line) {
    for (std::size_t i = 0; i < line.numbers; ++i)
      add_number({line.skeleton | 1, i}, [&] { return name_in_words(index, line, i); });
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
  const TextLayout* table_;
  std::optional<std::size_t> last_words_;  // the last line with any, since the last bare row
  std::vector<std::string_view> titles_;
  std::uint64_t heading_ = 0;
  bool is_in_paragraph_ = false;  // of the last bare row
  TextColumns found_;
  std::map<Key, std::size_t> known_;
  std::map<std::string, std::size_t> uses_;  // of each name
};

}  // namespace

TextColumns columns_of(const Printout& text, const std::optional<TextLayout>& table) {
  return ColumnFinder(text, table).find();
}

}  // namespace redscope
