#include "src/launch/outputs/baseline_text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"

namespace redscope {
namespace {

/// For each number of a line, from 1, its index once `hidden` has taken the line's place, or 0.
std::vector<std::uint32_t> new_indices(const TextSource& source, const std::string& line,
                                       const std::string& hidden) {
  Printout before;
  Printout after;
  before.add(source, line);
  after.add(source, hidden);
  std::vector<std::uint32_t> indices(before.numbers().size() + 1);
  for (std::uint32_t old = 0, next = 0;
       old < before.numbers().size() && next < after.numbers().size(); ++old) {
    if (before.number(old) == after.number(next)) indices[old + 1] = ++next;
  }
  return indices;
}

/// Takes a number, or else one character, and the blanks after it off a text. Any number gives '0'.
char take_symbol(std::string_view& text) {
  const std::size_t sign = text.size() > 1 && is_sign(text[0]) ? 1 : 0;
  const bool is_number = is_digit(text[sign]);
  const char symbol = is_number ? '0' : text[0];
  text.remove_prefix(
      is_number ? std::min(text.find_first_not_of("0123456789.eE+-", sign), text.size()) : 1);
  text = trim(text);
  return symbol;
}

/// Whether a line is the pattern but for its numbers and blanks, and for a word at each ***. If so,
/// those words are added to `values`.
bool match_stars(std::string_view pattern, std::string_view line,
                 std::vector<std::string>& values) {
  constexpr std::size_t kShortestSecret = 4;
  while (!pattern.empty() && !line.empty() && !pattern.starts_with(kHidden)) {
    if (take_symbol(pattern) != take_symbol(line)) return false;
  }
  if (pattern.empty() || line.empty()) return pattern.empty() && line.empty();
  const std::size_t longest = std::min(line.find_first_of(" \t"), line.size());
  for (std::size_t size = longest; size >= kShortestSecret; --size) {
    if (!match_stars(trim(pattern.substr(kHidden.size())), trim(line.substr(size)), values))
      continue;
    values.emplace_back(line.substr(0, size));
    return true;
  }
  return false;
}

/// A longer row of stars is a rule, or a number that overflowed its field.
bool has_hidden_value(std::string_view line) {
  return line.find(kHidden) != std::string_view::npos &&
         line.find("****") == std::string_view::npos;
}

std::vector<std::string_view> lines_in(const Printout& text) {
  std::vector<std::string_view> lines;
  for (std::size_t line = 0; line < text.lines().size(); ++line)
    lines.push_back(trim(text.line(line)));
  return lines;
}

}  // namespace

Printout printout_of(const Baseline& baseline, const Selection& selection) {
  Printout printout;
  for (const TextSource& source : baseline.sources) {
    printout.add(source, baseline.output.text(source.first_line, source.lines),
                 lines_left_out(source.name, selection),
                 source.first_line > printout.lines().size());
  }
  return printout;
}

void hide_in_baseline(Baseline& baseline, const std::vector<std::string>& secrets) {
  if (secrets.empty()) return;
  std::map<std::uint64_t, std::vector<std::uint32_t>> indices;  // by line, from 1
  const TextLines shown = std::exchange(baseline.output, {});
  for (std::size_t line = 0; line < shown.size(); ++line) {
    const std::string before(shown[line]);
    std::string text = before;
    hide_values(text, secrets);
    baseline.output.push_back(text);
    if (text != before)
      indices[line + 1] = new_indices(source_of(baseline.sources, line), before, text);
  }
  for (VariedNumber& number : baseline.numbers) {
    if (const auto line = indices.find(number.line); line != indices.end())
      number.index = number.index < line->second.size() ? line->second[number.index] : 0;
  }
  std::erase_if(baseline.numbers, [](const VariedNumber& number) { return number.index == 0; });
  for (LineCount& count : baseline.line_counts) hide_values(count.text, secrets);
}

std::vector<std::string> values_behind_stars(const Printout& baseline, const Printout& run) {
  const std::vector<std::uint32_t> partners = align(baseline, run);
  std::vector<std::string_view> unpaired = lines_in(run);
  std::map<std::uint64_t, std::string_view> patterns;  // by skeleton
  for (std::size_t line = 0; line < partners.size(); ++line) {
    if (partners[line] != kNoLine) {
      unpaired[partners[line]] = "";
    } else if (has_hidden_value(baseline.line(line))) {
      patterns.emplace(baseline.lines()[line].skeleton, trim(baseline.line(line)));
    }
  }
  std::vector<std::string> values;
  for (const auto& [skeleton, pattern] : patterns) {
    for (const std::string_view line : unpaired) match_stars(pattern, line, values);
  }
  // A secret is hidden everywhere, so what the baseline shows is none.
  const std::string_view shown = baseline.text(0, std::string_view::npos);
  std::vector<std::string> secrets;
  for (const std::string& value : std::set(values.begin(), values.end())) {
    if (shown.find(value) == std::string_view::npos) secrets.push_back(value);
  }
  return secrets;
}

std::string header_found_in(const Printout& baseline, const std::string& name,
                            const std::filesystem::path& log, std::uint64_t appended_at) {
  constexpr std::uint64_t kMostHeaderBytes = 1 << 16;
  const auto source = std::ranges::find(baseline.sources(), name, &TextSource::name);
  if (source == baseline.sources().end()) return "";
  const std::string old_start = contents_of(log, 0, std::min(appended_at, kMostHeaderBytes));
  const std::string new_start = contents_of(log, appended_at, kMostHeaderBytes);
  std::string header;
  for (std::size_t line = source->first_line; line < source->first_line + source->lines; ++line) {
    const std::string text = std::string(baseline.line(line)) + '\n';
    const bool is_heading = baseline.lines()[line].numbers == 0 || text.starts_with('#');
    if (!is_heading || !old_start.starts_with(header + text) || new_start.starts_with(text)) break;
    header += text;
  }
  return header;
}

}  // namespace redscope
