#include "analysis/compare/printout.hpp"

#include <algorithm>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/selection.hpp"
#include "support/characters.hpp"
#include "support/dates.hpp"
#include "support/digest.hpp"
#include "support/document.hpp"

namespace redscope {
namespace {

/// A line that is not UTF-8 is read as Latin-1, so that no byte is lost in a saved result.
void append_as_utf8(std::string& text, std::string_view line) {
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  if (std::ranges::all_of(line, is_ascii) || valid_utf8(line) == line) return void(text += line);
  for (const char c : line) {
    if (!is_ascii(c)) text += static_cast<char>(0xC0 | (c >> 6 & 3));
    text += is_ascii(c) ? c : static_cast<char>(c & 0xBF);
  }
}

/// The length of the "[host:12345]" with which Open MPI starts its notes, or 0.
std::size_t length_of_process_tag(std::string_view line) {
  constexpr std::size_t kDigitsOfProcess = 5;  // it pads them with zeros
  const std::size_t end = line.find_first_of("] ");
  if (!line.starts_with('[') || end == std::string_view::npos || line[end] != ']') return 0;
  const std::size_t colon = line.rfind(':', end);
  const bool has_id = colon < end && end - colon > kDigitsOfProcess &&
                      all_digits(line.substr(colon + 1, end - colon - 1));
  return has_id ? end + 1 : 0;
}

std::uint32_t narrow(std::integral auto size) { return static_cast<std::uint32_t>(size); }

}  // namespace

void map_value(Mapping& json, TextSource& source) {
  json("name", source.name);
  json("lines_before", source.first_line);
  json("lines", source.lines);
  json.unless_empty("decimal_commas", source.has_decimal_commas);
}

const TextSource& source_of(const std::vector<TextSource>& sources, std::uint64_t line) {
  const auto after = std::ranges::upper_bound(sources, line, {}, &TextSource::first_line);
  return after == sources.begin() ? *after : after[-1];
}

std::string line_name(const std::vector<TextSource>& sources, std::uint64_t line) {
  const TextSource& source = source_of(sources, line);
  return (source.name == kStdout ? "line " : source.name + ":") +
         std::to_string(line - source.first_line + 1);
}

std::string_view Printout::before_number(const Line& line, std::size_t index) const {
  const Number* const own = numbers_.data() + line.first_number + index;
  const std::size_t start = index == 0 ? line.start : own[-1].start + own[-1].length;
  return text(start, (index == line.numbers ? line.start + line.length : own->start) - start);
}

void Printout::add(TextSource source, std::string_view text, const Patterns& ignored,
                   bool is_titled) {
  if (text_.size() + text.size() > kMostTextBytes) {
    throw UserError("the text to compare is over 256 MB with " + source.name +
                    "; have the command write less, as through grep or tail");
  }
  if (is_titled) {
    add_line("", true, source);
    add_line("==> " + source.name + " <==", true, source);
  }
  source.first_line = lines_.size();
  text_.reserve(std::max(text_.capacity(), text_.size() + text.size() + 1));
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    std::string_view line = text.substr(at, end - at);
    if (line.ends_with('\r')) line.remove_suffix(1);
    add_line(line, ignored.is_any_in(line), source);
  }
  source.lines = lines_.size() - source.first_line;
  sources_.push_back(std::move(source));
}

void Printout::add_line(std::string_view text, bool is_left_out, const TextSource& source) {
  Line line{.start = narrow(text_.size()),
            .first_number = narrow(numbers_.size()),
            .is_left_out = is_left_out};
  append_as_utf8(text_, text);
  line.length = narrow(text_.size() - line.start);
  text_ += '\n';

  constexpr int kNumberMark = 256;  // no byte
  Digest skeleton;
  skeleton.add(std::hash<std::string>()(source.name));
  bool is_after_word = false;
  bool has_letter = false;
  const char* const line_end = &text_.back();
  const std::size_t tag = source.name == kStderr
                              ? length_of_process_tag(std::string_view(text_).substr(line.start))
                              : 0;
  for (const char* at = is_left_out ? line_end : &text_[line.start + tag]; at < line_end;) {
    if (const char* const end = is_after_word ? at : date_end(at); end > at) {
      line.has_date = true;
      at = end;
      continue;
    }
    const bool may_be_number = !is_after_word || is_sign(*at);
    if (const char* const end = may_be_number ? number_end(at, source.has_decimal_commas) : at;
        end > at) {
      numbers_.push_back({narrow(at - text_.data()), narrow(end - at), narrow(lines_.size())});
      skeleton.add(kNumberMark);
      at = end;
      is_after_word = false;
      continue;
    }
    if (!is_blank(*at)) skeleton.add(static_cast<unsigned char>(*at));
    has_letter = has_letter || is_letter(*at);
    is_after_word = is_in_word(*at++);
  }
  line.skeleton = skeleton.value();
  line.has_words = has_letter;
  line.numbers = narrow(numbers_.size() - line.first_number);
  const bool starts_paragraph = lines_.empty() || trim(text).empty();
  const bool is_heading = starts_paragraph || (has_letter && line.numbers == 0);
  line.heading = is_heading ? narrow(lines_.size()) : lines_.back().heading;
  lines_.push_back(line);
}

}  // namespace redscope
