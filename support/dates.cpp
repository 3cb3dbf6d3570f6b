#include "support/dates.hpp"

#include <array>
#include <cstring>
#include <span>
#include <string>

#include "support/characters.hpp"

namespace redscope {
namespace {

/// In a shape, 9 is a digit, _ a digit or a space, M a month, W a weekday and A a capital. Of two
/// shapes that start alike, the longer comes first.
constexpr auto kDatesFromDigit = std::to_array<std::string_view>(
    {"9999-99-99T99:99:99", "9999-99-99", "9999/99/99", "99/99/9999", "99.99.9999", "99:_9:_9",
     "9:_9:_9", "9M9999", "99M9999", "99 M 9999", "99-M-9999"});
constexpr auto kDatesFromName = std::to_array<std::string_view>(
    {"W M _9 99:99:99 9999", "W M _9 99:99:99 AAA 9999", "W M _9 99:99:99 AAAA 9999", "W M _9",
     "W, 99 M 9999", "M _9 9999", "M _9, 9999"});
constexpr auto kShortDateStarts = std::to_array<std::string_view>(
    {"9999/9", "9/9/99", "9/99/99", "99/9/99", "99/99/99", "99-99-9999", "9:99", "99:99"});

constexpr bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

/// Whether some shape starts with so many digits and then this character. It spares nearly every
/// number the search.
constexpr auto kMayFollowDigits = [] {
  std::array<std::array<bool, 256>, 5> table{};
  for (const std::string_view shape : kDatesFromDigit) {
    const std::size_t digits = shape.find_first_not_of('9');
    for (std::size_t code = 0; code < 128; ++code) {
      const auto c = static_cast<char>(code);
      if (shape[digits] == 'M' ? is_capital(c) : c == shape[digits]) table[digits][code] = true;
    }
  }
  return table;
}();

bool may_start_date(const char* start) {
  std::size_t digits = 0;
  while (digits < kMayFollowDigits.size() && is_digit(start[digits])) ++digits;
  if (digits == 0) return is_capital(*start);
  return digits < kMayFollowDigits.size() &&
         kMayFollowDigits[digits][static_cast<unsigned char>(start[digits])];
}

/// `names` have three letters each.
bool starts_with_one_of(const char* at, std::string_view names) {
  if (!is_capital(*at)) return false;
  for (; !names.empty(); names.remove_prefix(3)) {
    if (std::strncmp(at, names.data(), 3) == 0) return true;
  }
  return false;
}

bool fits_symbol(const char* at, char symbol) {
  switch (symbol) {
    case '9': return is_digit(*at);
    case '_': return is_digit(*at) || *at == ' ';
    case 'A': return is_capital(*at);
    case 'M': return starts_with_one_of(at, "JanFebMarAprMayJunJulAugSepOctNovDec");
    case 'W': return starts_with_one_of(at, "MonTueWedThuFriSatSun");
    default: return *at == symbol;
  }
}

/// Null unless the text starts with the shape.
const char* after_shape(const char* at, std::string_view shape) {
  for (const char symbol : shape) {
    if (!fits_symbol(at, symbol)) return nullptr;
    at += symbol == 'M' || symbol == 'W' ? 3 : 1;
  }
  return at;
}

}  // namespace

const char* date_end(const char* start) {
  if (!may_start_date(start)) return start;
  std::span<const std::string_view> shapes = kDatesFromName;
  if (is_digit(*start)) shapes = kDatesFromDigit;
  for (const std::string_view shape : shapes) {
    const char* const end = after_shape(start, shape);
    if (end == nullptr || is_digit(*end)) continue;
    const bool ends_in_seconds = shape.find(':') == shape.size() - 6;
    const bool has_fraction = ends_in_seconds && *end == '.' && is_digit(end[1]);
    return has_fraction ? end + 1 + std::strspn(end + 1, "0123456789") : end;
  }
  return start;
}

bool looks_like_date(std::string_view cell) {
  const std::string text(cell);
  const auto fits = [&](std::string_view shape) {
    return after_shape(text.c_str(), shape) != nullptr;
  };
  return date_end(text.c_str()) != text.c_str() || std::ranges::any_of(kShortDateStarts, fits);
}

}  // namespace redscope
