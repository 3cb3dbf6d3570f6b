#include "plots/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "support/characters.hpp"
#include "support/document.hpp"
#include "support/secrets.hpp"

namespace redscope {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

/// The bytes of the first `characters` code points.
std::size_t prefix_size(std::string_view text, std::size_t characters) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && characters-- == 0) return i;
  }
  return text.size();
}

}  // namespace

std::string percent(Wide share) {
  return share > 0.999L && share < 1 ? ">99.9%" : brief(100 * share) + "%";
}

std::string shortest(double value, FloatType type) {
  if (std::isnan(value)) return "NaN";
  // A narrow type's integers are written out: 65500 would read back as 65504, but is not it.
  const bool whole = value == std::trunc(value) && std::abs(value) < 1e16;
  if (type == FloatType::f64 || whole) return fmt::format("{}", value);
  for (int digits = 1; digits <= traits(type).decimal_digits; ++digits) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    const double read = std::strtod(text.c_str(), nullptr);
    if (round_to(type, read) == value && (read != std::trunc(read) || std::abs(read) >= 1e16)) {
      return text;
    }
  }
  return fmt::format("{}", value);
}

std::string printable(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(bytes);
  const std::string text = valid_utf8(bytes);
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // U+0080 to U+009F
      result += fmt::format("\\xc2\\x{:02x}", next);
      ++i;
    } else if (byte < 0x20 || byte == 0x7F) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view kSafe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
  std::string text(word);
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string_view::npos) return text;
  if (printable(word) == word) return "'" + replaced(text, "'", "'\\''") + "'";
  return "$'" + printable(replaced(replaced(text, "\\", "\\\\"), "'", "\\'")) + "'";
}

std::string command_text(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  for (const std::string& word : without_secrets(words)) quoted.push_back(shell_quoted(word));
  return joined(quoted, " ");
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  replace_all(text, from, to);
  return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t kNamesListed = 4;
  if (names.size() <= kNamesListed) return joined(names, ", ");
  return fmt::format("{} and {} more",
                     joined({names.begin(), names.begin() + kNamesListed - 1}, ", "),
                     counted(names.size() - kNamesListed + 1));
}

std::string paragraph(std::vector<std::string> sentences) {
  std::erase(sentences, "");
  return joined(sentences, " ");
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::size_t text_width(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t end = prefix_size(text, width);
    const std::size_t space = text.substr(0, end + 1).rfind(' ');
    if (end < text.size() && space != std::string_view::npos && space > 0) end = space;
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
  }
  return lines;
}

}  // namespace redscope
