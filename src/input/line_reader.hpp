#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "src/input/byte_source.hpp"

namespace redscope {

/// In bytes. A line is held whole, so this chosen limit bounds the memory for a file without
/// breaks.
inline constexpr std::size_t kLongestLine = 250'000'000;

struct Line {
  std::string_view text;  ///< without its ending; valid until the reader is used again
  std::size_t number;     ///< from 1
};

/// Splits UTF-8 text at LF, CRLF or CR. A quoted CSV field may hold line breaks.
class LineReader {
 public:
  explicit LineReader(ByteSource& bytes);

  std::optional<Line> next();

  /// The next `count` lines, which are not consumed; fewer if they pass a megabyte.
  std::vector<Line> look_ahead(std::size_t count);

  /// "NAME:LINE: cause"
  [[nodiscard]] UserError error(std::size_t line, std::string_view cause) const;
  [[nodiscard]] const ByteSource& source() const { return bytes_; }

 private:
  /// Offsets are from the source's position.
  struct Extent {
    std::size_t end;
    std::size_t next;
    std::size_t lines;
  };
  std::optional<Extent> find_line(std::size_t start);
  std::optional<Extent> find_record(std::size_t start);

  ByteSource& bytes_;
  std::size_t number_ = 1;
};

/// Refuses UTF-16, archives and other data that is not text, by its first bytes. `expected` goes
/// into the message, as in "a point on each line".
void require_text(ByteSource& bytes, std::string_view expected);

}  // namespace redscope
