#include "src/input/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "support/characters.hpp"

namespace redscope {
namespace {

// Chosen limits on reading ahead, so that an unclosed quote cannot swallow the file.
constexpr std::size_t kLookAheadBytes = 1 << 20;
constexpr std::size_t kMostLinesInQuotes = 100;

/// Searches in short windows, so that a file with no CR, or no LF, is not scanned to its end
/// for each line.
std::size_t find_line_break(std::string_view text, std::size_t start) {
  constexpr std::size_t kWindow = 256;
  for (; start < text.size(); start += kWindow) {
    const std::string_view window = text.substr(start, kWindow);
    const std::size_t feed = window.find('\n');
    const std::size_t end = std::min(feed, window.substr(0, feed).find('\r'));
    if (end < window.size()) return start + end;
  }
  return text.size();
}

/// Whether the text ends inside a quoted field. A quote within a field, as in 5", opens nothing.
bool ends_in_quotes(std::string_view text) {
  bool inside = false;
  for (auto i = text.find('"'); i != std::string_view::npos; i = text.find('"', i + 1)) {
    inside = !inside && (i == 0 || contains(",;|\t\"", text[i - 1]));
  }
  return inside && !text.starts_with('#') && !text.starts_with('%');
}

}  // namespace

LineReader::LineReader(ByteSource& bytes) : bytes_(bytes) {
  if (bytes_.peek(3).starts_with("\xEF\xBB\xBF")) bytes_.consume(3);
}

UserError LineReader::error(std::size_t line, std::string_view cause) const {
  return UserError{fmt::format("{}:{}: {}", bytes_.name(), line, cause)};
}

std::optional<LineReader::Extent> LineReader::find_line(std::size_t start) {
  for (std::size_t end = start;;) {
    const std::string_view text = bytes_.peek(end + 1);
    if (end == text.size()) return end == start ? std::nullopt : std::optional(Extent{end, end, 1});
    end = find_line_break(text, end);
    if (end - start > kLongestLine) {
      throw error(number_, fmt::format("the line is longer than the limit of {} MB; write one "
                                       "value to a line",
                                       kLongestLine / 1'000'000));
    }
    if (end < text.size()) {
      const bool crlf = text[end] == '\r' && bytes_.peek(end + 2).substr(end).starts_with("\r\n");
      return Extent{end, end + (crlf ? 2 : 1), 1};
    }
  }
}

std::optional<LineReader::Extent> LineReader::find_record(std::size_t start) {
  const auto first = find_line(start);
  for (auto last = first; last && last->lines <= kMostLinesInQuotes;) {
    if (!ends_in_quotes(bytes_.peek(0).substr(start, last->end - start))) return last;
    if (last->end - start > kLookAheadBytes) break;
    const std::size_t lines = last->lines;
    last = find_line(last->next);
    if (last) last->lines += lines;
  }
  return first;
}

std::optional<Line> LineReader::next() {
  // Most lines have no quote and are in the buffer whole, and one search shows that.
  const std::string_view text = bytes_.peek(0);
  const std::size_t end = std::strcspn(text.data(), "\n\r\"");
  const std::size_t feed = end + (text.substr(end).starts_with('\r') ? 1 : 0);
  if (text.substr(feed).starts_with('\n') && end <= kLongestLine) {
    bytes_.consume(feed + 1);
    return Line{text.substr(0, end), number_++};
  }
  const auto extent = find_record(0);
  if (!extent) return std::nullopt;
  const Line line{bytes_.peek(0).substr(0, extent->end), number_};
  bytes_.consume(extent->next);
  number_ += extent->lines;
  return line;
}

std::vector<Line> LineReader::look_ahead(std::size_t count) {
  std::vector<Extent> extents;
  for (std::size_t start = 0; extents.size() < count;) {
    const auto extent = find_record(start);
    if (!extent) break;
    extents.push_back(*extent);
    start = extent->next;
    if (start > kLookAheadBytes && extents.size() > 1) break;
  }
  std::vector<Line> lines;
  std::size_t start = 0;
  std::size_t number = number_;
  for (const Extent& extent : extents) {
    lines.push_back({bytes_.peek(0).substr(start, extent.end - start), number});
    start = extent.next;
    number += extent.lines;
  }
  return lines;
}

void require_text(ByteSource& bytes, std::string_view expected) {
  constexpr std::size_t kExamined = 4096;  // bytes; a chosen limit
  constexpr std::string_view kWide = "UTF-16 text; save it as UTF-8, or use iconv -f UTF-16";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOtherFormats{{
      {"\xFF\xFE", kWide},
      {"\xFE\xFF", kWide},
      {"PK\x03\x04", "a zip archive, such as .npz or .xlsx; unzip the array, or save it as CSV"},
      {"\3757zXZ", "compressed with xz; pipe it in through xzcat"},
      {"BZh9", "compressed with bzip2; pipe it in through bzcat"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; pipe it in through zstdcat"},
  }};
  const std::string_view head = bytes.peek(kExamined).substr(0, kExamined);
  for (const auto& [magic, what] : kOtherFormats) {
    if (head.starts_with(magic))
      throw bytes.error(fmt::format("it looks like {} (expected {})", what, expected));
  }
  const auto is_control = [](unsigned char c) {
    return c < '\t' || (c > '\r' && c < ' ' && c != 0x1a && c != 0x1b);
  };
  if (const auto* found = std::ranges::find_if(head, is_control); found != head.end()) {
    throw bytes.error(fmt::format(
        "byte {} is the control character {:#04x}, so this is not UTF-8 text; expected {}",
        found - head.begin() + 1, int{*found}, expected));
  }
}

}  // namespace redscope
