#include "analysis/compare/printout.hpp"

#include <algorithm>
#include <bit>
#include <utility>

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
  char all_bits = 0;
  for (const char c : line) all_bits = static_cast<char>(all_bits | c);
  if (is_ascii(all_bits) || valid_utf8(line) == line) return void(text += line);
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

std::uint32_t Printout::length_of_long(Number number) const {
  const char* const start = &text_[number.start];
  return narrow(number_end(start, source_of(sources_, number.line).has_decimal_commas) - start);
}

/// One that has not come for long may be stored twice, which saves a table of all.
std::uint32_t Printout::place_of_skeleton(std::uint64_t skeleton) {
  constexpr std::size_t kRecent = 1024;
  recent_skeletons_.resize(kRecent);
  std::uint32_t& place = recent_skeletons_[skeleton % kRecent];
  if (skeletons_.empty() || skeletons_[place] != skeleton) {
    place = narrow(skeletons_.size());
    skeletons_.push_back(skeleton);
  }
  return place;
}

std::string_view Printout::before_number(const Line& line, std::size_t index) const {
  const std::size_t id = line.first_number + index;
  const Number before = index == 0 ? Number{line.start} : numbers()[id - 1];
  const std::size_t start = before.start + before.length;
  return text(start,
              (index == line.numbers ? line.start + line.length : numbers()[id].start) - start);
}

/// What all lines of a source share.
struct Printout::LineRules {
  explicit LineRules(const TextSource& source)
      : has_decimal_commas(source.has_decimal_commas), has_process_tags(source.name == kStderr) {
    empty_skeleton.add(std::hash<std::string>()(source.name));
  }

  Digest empty_skeleton;
  bool has_decimal_commas;
  bool has_process_tags;
};

void Printout::add(TextSource source, std::string_view text, const Patterns& ignored,
                   bool is_titled) {
  if (text_.size() + text.size() > kMostTextBytes) {
    throw UserError("the text to compare is over 256 MB with " + source.name +
                    "; have the command write less, as through grep or tail");
  }
  const LineRules rules(source);
  if (is_titled) {
    add_line("", true, rules);
    add_line("==> " + source.name + " <==", true, rules);
  }
  source.first_line = lines().size();
  text_.reserve(std::max(text_.capacity(), text_.size() + text.size() + 1));
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    std::string_view line = text.substr(at, end - at);
    if (line.ends_with('\r')) line.remove_suffix(1);
    add_line(line, ignored.is_any_in(line), rules);
  }
  source.lines = lines().size() - source.first_line;
  sources_.push_back(std::move(source));
}

void Printout::add_line(std::string_view text, bool is_left_out, const LineRules& rules) {
  constexpr std::uint32_t kPlaces = (1 << 30) - 1;  // the masks tell the compiler that all fits
  const std::size_t index = lines().size();
  const std::uint32_t start = narrow(text_.size());
  const std::uint32_t first_number = narrow(numbers_.size());
  append_as_utf8(text_, text);
  text_ += '\n';

  constexpr int kNumberMark = 256;  // no byte
  Digest skeleton = rules.empty_skeleton;
  bool is_after_word = false;
  bool has_letter = false;
  bool has_date = false;
  const char* const line_end = &text_.back();
  const std::size_t tag =
      rules.has_process_tags ? length_of_process_tag(std::string_view(text_).substr(start)) : 0;
  for (const char* at = is_left_out ? line_end : &text_[start + tag]; at < line_end;) {
    if (const char* const end = is_after_word ? at : date_end(at); end > at) {
      has_date = true;
      at = end;
      continue;
    }
    const bool may_be_number = !is_after_word || is_sign(*at);
    if (const char* const end = may_be_number ? number_end(at, rules.has_decimal_commas) : at;
        end > at) {
      const std::uint64_t length = std::min<std::uint64_t>(narrow(end - at), PackedNumber::kLong);
      numbers_.push_back({narrow(at - text_.data()) & kPlaces, length & PackedNumber::kLong,
                          index & (kPlaces >> 1)});
      skeleton.add(kNumberMark);
      // Fortran and numpy print 3.0 as "3.", so a point after a number is no word.
      at = *end == '.' && !is_digit(end[1]) ? end + 1 : end;
      is_after_word = false;
      continue;
    }
    if (!is_blank(*at)) skeleton.add(static_cast<unsigned char>(*at));
    has_letter = has_letter || is_letter(*at);
    is_after_word = is_in_word(*at++);
  }
  lines_.back() = {start & kPlaces,        is_left_out, has_date,
                   first_number & kPlaces, has_letter,  place_of_skeleton(skeleton.value())};
  if (index % 64 == 0) headings_.push_back({0, index == 0 ? 0 : heading_of(index - 1)});
  const bool has_numbers = numbers_.size() > first_number;
  if (!has_numbers && (has_letter || trim(text).empty()))
    headings_.back().bits |= std::uint64_t{1} << index % 64;
  lines_.push_back({narrow(text_.size()) & kPlaces, 0, 0, narrow(numbers_.size()) & kPlaces, 0, 0});
}

Printout Printout::part(std::size_t first, std::size_t count) const {
  Printout part;
  const TextSource* last = nullptr;
  for (std::size_t index = first; index < first + count; ++index) {
    const TextSource& source = source_of(sources_, index);
    if (std::exchange(last, &source) != &source)
      part.sources_.push_back({source.name, source.has_decimal_commas, index - first});
    part.add_line(line(index), lines_[index].is_left_out != 0, LineRules(source));
    ++part.sources_.back().lines;
  }
  return part;
}

}  // namespace redscope
