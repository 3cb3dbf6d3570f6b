#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/mapping.hpp"
#include "support/patterns.hpp"

namespace redscope {

/// Places in a Printout take 32 bits, and a comparison some ten times the text's size.
inline constexpr std::uint64_t kMostTextBytes = 1 << 28;

/// A stream or a file, as a range of a Printout's lines.
struct TextSource {
  std::string name;
  bool has_decimal_commas = false;
  std::uint64_t first_line = 0;  ///< from 0
  std::uint64_t lines = 0;
};

void map_value(Mapping& json, TextSource& source);

/// The source that holds a line, which counts from 0. There must be one.
const TextSource& source_of(const std::vector<TextSource>& sources, std::uint64_t line);

/// "line 3" of standard output, or "out.dat:3".
std::string line_name(const std::vector<TextSource>& sources, std::uint64_t line);

/// All text that a run wrote, as lines and the numbers in them. Digits that continue a word, as in
/// "f64", are part of the word. Dates and times of day are neither words nor numbers.
class Printout {
 public:
  struct Line {
    std::uint32_t start = 0;
    std::uint32_t length = 0;
    std::uint32_t first_number = 0;
    std::uint32_t numbers = 0;
    std::uint64_t skeleton = 0;  ///< a digest of its source and its words
    std::uint32_t heading = 0;   ///< the last line of its paragraph with words and no number
    bool is_left_out = false;    ///< then it has no numbers
    bool has_date = false;
    bool has_words = false;
  };

  struct Number {
    std::uint32_t start = 0;
    std::uint32_t length = 0;
    std::uint32_t line = 0;
  };

  /// Lines that hold an `ignored` pattern are left out. With `is_titled`, two such lines come first
  /// and name the source.
  void add(TextSource source, std::string_view text, const Patterns& ignored = Patterns(),
           bool is_titled = false);

  [[nodiscard]] const std::vector<TextSource>& sources() const { return sources_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<Number>& numbers() const { return numbers_; }

  [[nodiscard]] std::string_view line(std::size_t index) const {
    return text(lines_[index].start, lines_[index].length);
  }
  [[nodiscard]] std::string_view number(std::size_t id) const {
    return text(numbers_[id].start, numbers_[id].length);
  }
  [[nodiscard]] std::string_view text(std::size_t start, std::size_t length) const {
    return std::string_view(text_).substr(start, length);
  }

  /// The text between number `index` of a line and the one before it. One index more gives the
  /// line's end.
  [[nodiscard]] std::string_view before_number(const Line& line, std::size_t index) const;

 private:
  void add_line(std::string_view text, bool is_left_out, const TextSource& source);

  std::string text_;
  std::vector<Line> lines_;
  std::vector<Number> numbers_;
  std::vector<TextSource> sources_;
};

inline constexpr std::uint32_t kNoLine = UINT32_MAX;

using LineFilter = std::function<bool(const Printout& text, std::size_t line)>;

/// For each line of `reference`, the line of `other` that says the same but for its numbers.
/// With `takes`, only the lines of either for which that holds are paired.
std::vector<std::uint32_t> align(const Printout& reference, const Printout& other,
                                 const LineFilter& takes = {});

}  // namespace redscope
