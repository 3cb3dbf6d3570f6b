#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace redscope {

/// A line of a program's output, with the numbers in it.
struct PrintedLine {
  struct Number {
    std::size_t column = 0;  ///< in bytes
    std::size_t length = 0;
  };

  std::string text;
  std::vector<Number> numbers;
  std::uint64_t skeleton = 0;  ///< a digest of all but the numbers and the spaces

  [[nodiscard]] std::string number(std::size_t index) const {
    return text.substr(numbers[index].column, numbers[index].length);
  }
};

using Printout = std::vector<PrintedLine>;

/// Finds decimal and hexadecimal numbers, Fortran's spellings, NaN and infinities. Digits that
/// continue a word, as in "f64", are part of the word.
Printout read_printout(std::string_view text);

double printed_value(std::string_view number);

/// Where the significant digits are in a number's text.
std::vector<std::size_t> significant_places(std::string_view number);

inline constexpr std::size_t kNoLine = SIZE_MAX;

/// For each line of `reference`, the line of `other` that says the same but for its numbers.
std::vector<std::size_t> align(const Printout& reference, const Printout& other);

}  // namespace redscope
