#pragma once

#include <optional>
#include <string_view>

namespace redscope {

/// The delimiter that stands for any run of blanks and tabs.
inline constexpr char kBlanks = ' ';

/// What a comment line may start with. The slash stands for two.
inline constexpr std::string_view kCommentMarks = "#%@!/";

/// The text after the mark of a comment line.
std::optional<std::string_view> comment_in(std::string_view line,
                                           std::string_view marks = kCommentMarks);

/// Whether the line is a comment or holds only blanks and delimiters.
bool holds_no_data(std::string_view line, std::string_view marks = kCommentMarks);

/// The fields of a line, trimmed and unquoted, up to a closing comment. Between blanks, Fortran
/// fields that touch (-1.0E+00-2.0E+00) come apart.
class Fields {
 public:
  Fields(std::string_view line, char delimiter) : rest_(line), delimiter_(delimiter) {}

  std::optional<std::string_view> next();

 private:
  std::optional<std::string_view> next_quoted();
  std::optional<std::string_view> next_word(bool is_first);
  std::string_view next_cell();

  std::string_view rest_;
  char delimiter_;
  bool started_ = false;
  bool ended_ = false;
};

/// Fortran's `3*1.5`. A field without a repeat count stands once.
struct Repeat {
  double count;
  std::string_view value;
};
Repeat split_repeat(std::string_view field);

}  // namespace redscope
