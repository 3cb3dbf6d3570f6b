#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/block_list.hpp"
#include "support/mapping.hpp"
#include "support/patterns.hpp"

namespace redscope {

/// Places in a Printout take 30 bits, and a line of Latin-1 may double in size.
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

  /// The lines or the numbers. They are kept packed, in 12 and 8 bytes, and unpacked when asked
  /// for.
  template <class Item>
  struct List {
    struct Iterator {
      const Printout* text;
      std::size_t index;

      Item operator*() const { return List{text, 0}[index]; }
      void operator++() { ++index; }
      bool operator==(const Iterator&) const = default;
    };

    const Printout* text;
    std::size_t count;

    [[gnu::always_inline]] Item operator[](std::size_t index) const {
      return text->unpack(index, Item());
    }
    [[nodiscard]] std::size_t size() const { return count; }
    [[nodiscard]] bool empty() const { return count == 0; }
    [[nodiscard]] Iterator begin() const { return {text, 0}; }
    [[nodiscard]] Iterator end() const { return {text, count}; }
  };

  /// Lines that hold an `ignored` pattern are left out. With `is_titled`, two such lines come first
  /// and name the source.
  void add(TextSource source, std::string_view text, const Patterns& ignored = Patterns(),
           bool is_titled = false);

  [[nodiscard]] const std::vector<TextSource>& sources() const { return sources_; }
  [[nodiscard]] List<Line> lines() const { return {this, lines_.size() - 1}; }
  [[nodiscard]] List<Number> numbers() const { return {this, numbers_.size()}; }

  [[nodiscard]] std::string_view line(std::size_t index) const {
    const std::size_t start = lines_[index].start;
    return {text_.data() + start, lines_[index + 1].start - start - 1};
  }
  [[nodiscard]] std::string_view number(std::size_t id) const {
    const Number found = numbers()[id];
    return {text_.data() + found.start, found.length};
  }
  [[nodiscard]] std::string_view text(std::size_t start, std::size_t length) const {
    return std::string_view(text_).substr(start, length);
  }

  /// The text between number `index` of a line and the one before it. One index more gives the
  /// line's end.
  [[nodiscard]] std::string_view before_number(const Line& line, std::size_t index) const;

  /// So many lines, as a text of their own.
  [[nodiscard]] Printout part(std::size_t first, std::size_t count) const;

 private:
  struct PackedLine {
    std::uint32_t start : 30;
    std::uint32_t is_left_out : 1;
    std::uint32_t has_date : 1;
    std::uint32_t first_number : 31;
    std::uint32_t has_words : 1;
    std::uint32_t skeleton;  ///< its place in `skeletons_`
  };

  struct PackedNumber {
    static constexpr std::uint64_t kLong = 31;  ///< and more; its end is then found again

    std::uint64_t start : 30;
    std::uint64_t length : 5;
    std::uint64_t line : 29;
  };

  /// Of 64 lines.
  struct Headings {
    std::uint64_t bits = 0;
    std::uint32_t last_before = 0;
  };

  struct LineRules;

  static std::uint32_t narrow(std::integral auto size) { return static_cast<std::uint32_t>(size); }

  // These are inline, since most callers want only one of the members.
  [[nodiscard, gnu::always_inline]] Line unpack(std::size_t index, Line) const {
    const PackedLine own = lines_[index];
    const PackedLine next = lines_[index + 1];
    return {own.start,
            narrow(next.start - own.start - 1),
            own.first_number,
            narrow(next.first_number - own.first_number),
            skeletons_[own.skeleton],
            heading_of(index),
            own.is_left_out != 0,
            own.has_date != 0,
            own.has_words != 0};
  }
  [[nodiscard, gnu::always_inline]] Number unpack(std::size_t id, Number) const {
    const PackedNumber packed = numbers_[id];
    Number number{narrow(packed.start), narrow(packed.length), narrow(packed.line)};
    if (number.length == PackedNumber::kLong) number.length = length_of_long(number);
    return number;
  }
  [[nodiscard]] std::uint32_t heading_of(std::size_t line) const {
    const Headings& near = headings_[line / 64];
    const std::uint64_t up_to_it = near.bits << (63 - line % 64);
    return up_to_it == 0 ? near.last_before : narrow(line) - narrow(std::countl_zero(up_to_it));
  }

  [[nodiscard, gnu::pure]] std::uint32_t length_of_long(Number number) const;
  [[nodiscard]] std::uint32_t place_of_skeleton(std::uint64_t skeleton);
  void add_line(std::string_view text, bool is_left_out, const LineRules& rules);

  std::string text_;
  BlockList<PackedLine> lines_{PackedLine{}};  // and one more, where the next would start
  BlockList<PackedNumber> numbers_;
  BlockList<std::uint64_t> skeletons_;
  std::vector<std::uint32_t> recent_skeletons_;  // places, by the skeletons' last bits
  std::vector<Headings> headings_;
  std::vector<TextSource> sources_;
};

inline constexpr std::uint32_t kNoLine = UINT32_MAX;

using LineFilter = std::function<bool(const Printout& text, std::size_t line)>;

/// For each line of `reference`, the line of `other` that says the same but for its numbers.
/// With `takes`, only the lines of either for which that holds are paired.
std::vector<std::uint32_t> align(const Printout& reference, const Printout& other,
                                 const LineFilter& takes = {});

/// As `align`, but quick and small where lines have their partners in their own places.
std::vector<std::uint32_t> pair_lines(const Printout& reference, const Printout& other);

}  // namespace redscope
