#include "src/input/fields/text_cursor.hpp"

#include <fmt/core.h>

#include "support/characters.hpp"

namespace redscope {

TextCursor::TextCursor(std::string_view text) : text_(text) {
  if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
}

std::size_t TextCursor::line_number() const {
  const std::string_view before = text_.substr(0, at_);
  return 1 + static_cast<std::size_t>(
                 std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')));
}

std::string_view TextCursor::line() {
  const std::string_view text = rest().substr(0, rest().find_first_of("\r\n"));
  at_ += text.size();
  at_ += rest().starts_with("\r\n") ? 2 : rest().empty() ? 0 : 1;
  return text;
}

std::string_view TextCursor::take(std::uint64_t count, std::size_t size) {
  if (count > rest().size() / size) throw UserError("the file is cut short");
  const std::string_view bytes = rest().substr(0, count * size);
  at_ += bytes.size();
  return bytes;
}

std::uint64_t required_count(std::string_view word, std::string_view what) {
  if (const auto count = parse_count(trim(word))) return *count;
  throw UserError(word.empty()
                      ? fmt::format("{} is missing", what)
                      : fmt::format("{} is \"{}\", which is no count", what, excerpt(word)));
}

}  // namespace redscope
