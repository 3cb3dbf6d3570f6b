#include "src/input/number_parser.hpp"

#include <fmt/core.h>

#include <array>

#include "support/characters.hpp"
#include "support/dates.hpp"

namespace redscope {

bool marks_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 22> kMarks{
      "",        "na",    "n/a",   "n.a.",   "<na>",   "null",   "none", "missing",
      "-",       "--",    ".",     "?",      "\u2013", "\u2014", "\\n",  "#n/a",
      "#div/0!", "#num!", "#ref!", "#name?", "#null!", "#value!"};
  if (text.find_first_not_of('*') == std::string_view::npos) return true;
  if (text.size() > 7 || text == "Na") return false;  // sodium
  return std::find(kMarks.begin(), kMarks.end(), lower_case(text)) != kMarks.end();
}

std::string why_not_a_number(std::string_view text, char decimal) {
  if (text.empty()) return "a value is missing; fill it in or delete the row";
  const auto cause = [&]() -> std::string_view {
    if (text.find("**") != std::string_view::npos || text == "*") {
      return "is a Fortran field overflow, so the value is lost; print it with ES25.17E3";
    }
    if (contains(text, '\0')) return "is binary data; for a raw binary file give --raw TYPE";
    if (marks_missing_value(text)) return "marks a missing value; fill it in or delete the row";
    if (text.ends_with('*') && all_digits(text.substr(0, text.size() - 1))) {
      return "is a Fortran repeat count of missing values; fill them in";
    }
    if (looks_like_date(text)) return "is a date or a time; choose a column of numbers";
    if (decimal == '.' && parse_real(text, FloatType::f64, ',')) {
      return "has a comma; give --decimal comma if that is a decimal mark, --decimal point if it "
             "groups thousands, or --delimiter , if it separates columns";
    }
    if (decimal == ',' && parse_real(text)) {
      return "has a point where the file has decimal commas; use one mark, and name it with "
             "--decimal point or --decimal comma";
    }
    if (text.starts_with('('))
      return "is in brackets; write a negative number with -, and a complex one as two columns";
    if (is_digit(text.back()) && std::count(text.begin(), text.end(), '.') > 1) {
      return "is not a number; if Fortran fields have run together, print a blank between them";
    }
    return "is not a number; correct it, or start its line with #";
  };
  return fmt::format("\"{}\" {}", excerpt(text), cause());
}

}  // namespace redscope
