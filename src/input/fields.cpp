#include "src/input/fields.hpp"

#include <utility>

#include "src/input/number_parser.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// A spreadsheet's #N/A is a lost value, not a comment.
bool starts_comment(std::string_view text) {
  if (text.starts_with('!') || text.starts_with("//")) return true;
  return text.starts_with('#') &&
         !marks_missing_value(text.substr(0, text.find_first_of(",;|\t ")));
}

bool starts_number(std::string_view text) {
  return !text.empty() && (is_digit(text[0]) || is_sign(text[0]) || text[0] == '.');
}

/// Whether the sign at `at` starts another number. Both sides need a point, which tells it from
/// a date and from an exponent without a letter.
bool starts_touching_field(std::string_view text, std::size_t at) {
  if (at == 0 || !(is_digit(text[at - 1]) || text[at - 1] == '.')) return false;
  const std::size_t after = text.find_first_not_of("0123456789", at + 1);
  return after < text.size() && text[after] == '.' && contains(text.substr(0, at), '.') &&
         parse_real(text.substr(0, at));
}

}  // namespace

std::optional<std::string_view> comment_in(std::string_view line, std::string_view marks) {
  line = trim(line);
  if (line.empty() || !contains(marks, line[0])) return std::nullopt;
  if (!starts_comment(line) && line[0] != '%' && line[0] != '@') return std::nullopt;
  return trim(line.substr(std::min(line.find_first_not_of(kCommentMarks), line.size())));
}

bool holds_no_data(std::string_view line, std::string_view marks) {
  line = trim(line);
  if (starts_number(line)) return false;
  // A lone "" is how a table of one column shows a missing value.
  return (line.find_first_not_of(",;|\t \"\x1a") == std::string_view::npos && line != "\"\"") ||
         comment_in(line, marks);
}

std::optional<std::string_view> Fields::next() {
  if (ended_) return std::nullopt;
  const bool is_first = !std::exchange(started_, true);
  while (!rest_.empty() && is_blank(rest_[0]) && (delimiter_ != '\t' || rest_[0] != '\t')) {
    rest_.remove_prefix(1);
  }
  if (rest_.starts_with('"')) {
    if (const auto quoted = next_quoted()) return quoted;
  }
  if (delimiter_ == kBlanks) return next_word(is_first);
  return next_cell();
}

std::optional<std::string_view> Fields::next_quoted() {
  std::size_t close = rest_.find('"', 1);
  while (close < rest_.size() && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) return std::nullopt;
  const std::size_t end =
      delimiter_ == kBlanks ? close + 1 : rest_.find_first_not_of(' ', close + 1);
  ended_ = end >= rest_.size();
  if (!ended_ && rest_[end] != delimiter_ && !(delimiter_ == kBlanks && is_blank(rest_[end]))) {
    return std::nullopt;
  }
  const std::string_view field = trim(rest_.substr(1, close - 1));
  if (!ended_) rest_.remove_prefix(end + 1);
  return field;
}

std::optional<std::string_view> Fields::next_word(bool is_first) {
  rest_ = trim(rest_);
  if (rest_.empty() || (!is_first && starts_comment(rest_)) || rest_ == "/") return std::nullopt;
  std::size_t end = 0;
  for (; end < rest_.size(); ++end) {
    if (rest_[end] > '-') continue;  // blanks and signs come before digits, letters and the point
    if (is_blank(rest_[end])) break;
    // A real field is short; the limit keeps a long run of signs from taking quadratic time.
    if (is_sign(rest_[end]) && end < 1000 && starts_touching_field(rest_, end)) break;
  }
  const bool blank_exponent_sign = end > 1 && (rest_[end - 1] == 'E' || rest_[end - 1] == 'D') &&
                                   starts_number(rest_) && rest_.size() >= end + 3 &&
                                   all_digits(rest_.substr(end + 1, 2));
  if (blank_exponent_sign && (rest_.size() == end + 3 || contains(" \t-", rest_[end + 3]))) {
    end += 3;
  }
  const std::string_view word = trim(rest_.substr(0, end));
  rest_.remove_prefix(end);
  return word;
}

std::string_view Fields::next_cell() {
  const std::size_t end = rest_.find(delimiter_);
  const std::string_view cell = trim(rest_.substr(0, end));
  ended_ = end == std::string_view::npos;
  if (!ended_) rest_.remove_prefix(end + 1);
  if (const std::size_t blank = cell.find(' '); blank < cell.size() && starts_number(cell)) {
    const std::string_view after = trim(cell.substr(blank));
    if (starts_comment(after) || (ended_ && after == "/")) {
      ended_ = true;
      return cell.substr(0, blank);
    }
  }
  return cell;
}

Repeat split_repeat(std::string_view field) {
  const std::size_t star = field.find('*');
  if (star < field.size() && star + 1 < field.size() && all_digits(field.substr(0, star))) {
    const auto count = parse_real(field.substr(0, star));
    if (count && count->value > 0) return {count->value, field.substr(star + 1)};
  }
  return {1, field};
}

}  // namespace redscope
