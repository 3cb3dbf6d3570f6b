#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/user_error.hpp"

namespace redscope {

constexpr bool is_white(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Goes through a text that is held whole, and that may have binary data between its words.
class TextCursor {
 public:
  /// Passes over a byte-order mark.
  explicit TextCursor(std::string_view text);

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::size_t line_number() const;

  /// Passes over blanks and line breaks, and returns whether anything follows.
  bool skip_white() {
    while (at_ < text_.size() && is_white(text_[at_])) ++at_;
    return at_ < text_.size();
  }

  /// Empty at the end.
  std::string_view word() {
    skip_white();
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_white(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  /// The rest of the line, without its ending.
  std::string_view line();

  /// The next `count` items of `size` bytes each. Throws a UserError if there are fewer.
  std::string_view take(std::uint64_t count, std::size_t size = 1);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

/// Throws a UserError unless the word is a count. `what` is such as "the number of points".
std::uint64_t required_count(std::string_view word, std::string_view what);

}  // namespace redscope
