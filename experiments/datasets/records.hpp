#pragma once

#include <string_view>
#include <vector>

#include "src/input/line_reader.hpp"

namespace redscope {

/// The fields of each line that holds data. Unless a delimiter is given, they are split at "::",
/// tabs, semicolons, commas or blanks: whichever of these the first such line has.
class Records {
 public:
  explicit Records(LineReader& lines, char delimiter = 0) : lines_(lines), delimiter_(delimiter) {}

  /// False at the end.
  bool next();

  /// The same where a record starts with a name, which may be "@ann". Refuses a line that may be
  /// either a comment or a record, such as "#ann,bob".
  bool next_named();

  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }

  /// Whether this is the first record, and these fields are words that mark no missing value.
  [[nodiscard]] bool is_header(std::size_t first, std::size_t end) const;

  /// Throws unless there are as many fields as in the first record, and from `least` to `most`.
  void require_fields(std::size_t least, std::size_t most, std::string_view form);

  /// A field that is neither empty nor a missing value's mark.
  [[nodiscard]] std::string_view name(std::size_t field) const;

  /// Finite as a float.
  [[nodiscard]] float real(std::string_view text) const;
  [[nodiscard]] std::size_t whole(std::string_view text, std::size_t least, std::size_t most,
                                  std::string_view what) const;

  [[nodiscard]] UserError error(std::string_view cause) const { return lines_.error(line_, cause); }

 private:
  void split(const Line& line);

  LineReader& lines_;
  char delimiter_;
  std::vector<std::string_view> fields_;
  std::size_t line_ = 0;
  std::size_t count_ = 0;
  std::size_t usual_fields_ = 0;
};

}  // namespace redscope
