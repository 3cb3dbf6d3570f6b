#include "analysis/compare/printed_number.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "reducers/numbers/decimal_mark.hpp"
#include "reducers/numbers/parse_real.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

bool is_exponent_letter(char c) { return c == 'e' || c == 'E' || c == 'd' || c == 'D'; }

const char* after_digits(const char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

/// `at` itself if no exponent starts there.
const char* after_exponent(const char* at) {
  if (!is_exponent_letter(*at)) return at;
  const char* const digits = is_sign(at[1]) ? at + 2 : at + 1;
  return is_digit(*digits) ? after_digits(digits) : at;
}

bool is_hexadecimal(std::string_view number) {
  return contains(number, 'x') || contains(number, 'X');
}

/// Calls `visit` with the place of each significant digit.
template <class Visit>
void for_significant_places(std::string_view number, Visit visit) {
  const bool is_hex = is_hexadecimal(number);
  bool has_begun = false;
  for (std::size_t i = is_hex ? number.find_first_of("xX") + 1 : 0; i < number.size(); ++i) {
    const char c = number[i];
    if (i > 0 && (is_hex ? c == 'p' || c == 'P' : is_exponent_letter(c) || is_sign(c))) return;
    if (is_hex ? c == '.' : !is_digit(c)) continue;
    has_begun = has_begun || c != '0';
    if (has_begun) visit(i);
  }
}

/// Whether the comma at `at` can only be a decimal mark.
bool is_decimal_comma(std::string_view line, std::size_t at) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t start = line.find_last_not_of(kDigits, at - 1) + 1;
  const std::size_t end = std::min(line.find_first_not_of(kDigits, at + 1), line.size());
  const std::string_view whole = line.substr(start, at - start);
  const std::string_view fraction = line.substr(at + 1, end - at - 1);
  const std::string_view rest = line.substr(end);
  const bool is_in_list = (start > 1 && line[start - 1] == ',' && is_digit(line[start - 2])) ||
                          (rest.size() > 1 && rest[0] == ',' && is_digit(rest[1]));
  if (whole.empty() || fraction.empty() || is_in_list) return false;
  const bool has_exponent = rest.size() > 2 && is_exponent_letter(rest[0]) && is_sign(rest[1]);
  const bool is_decimal_number =
      decimal_mark_of(line.substr(start, end - start)) == DecimalMark::comma;
  // Few programs pad the second of two counts with zeros, and not the first.
  const auto is_padded = [](std::string_view digits) {
    return digits.size() > 1 && digits[0] == '0';
  };
  const bool has_leading_zero = is_decimal_number && is_padded(fraction) && !is_padded(whole);
  // Alone on its line it may be a CSV row of two counts, which seldom have ten digits.
  const bool may_be_row = start == 0 && rest.empty();
  return has_exponent || has_leading_zero || fraction.size() >= (may_be_row ? 10 : 4);
}

}  // namespace

const char* number_end(const char* start, bool takes_comma) {
  const char* const body = is_sign(*start) ? start + 1 : start;
  if (is_letter(*body)) {
    for (const std::string_view word : {"infinity", "inf", "nan"}) {
      if (strncasecmp(body, word.data(), word.size()) == 0 && !is_in_word(body[word.size()]))
        return body + word.size();
    }
    return start;
  }
  if (body[0] == '0' && (body[1] == 'x' || body[1] == 'X')) {
    char* end = nullptr;
    static_cast<void>(std::strtod(body, &end));
    return end;
  }
  const char* end = after_digits(body);
  const bool has_mark = *end == '.' || (takes_comma && *end == ',' && end > body);
  if (has_mark && is_digit(end[1])) {
    end = after_digits(end + 1);
  } else if (has_mark && end > body && after_exponent(end + 1) > end + 1) {
    ++end;
  }
  if (end == body) return start;
  if (after_exponent(end) > end) return after_exponent(end);
  // A sign starts the next number, unless the parser takes it for Fortran's bare exponent.
  const char* const longer = is_sign(*end) ? after_digits(end + 1) : end;
  return longer > end && *longer != '.' && parse_real({start, longer}) ? longer : end;
}

bool has_decimal_commas(std::string_view text) {
  for (std::size_t at = text.find(','); at < text.size();) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const std::string_view line =
        text.substr(start, std::min(text.substr(0, end).find('\r', at), end) - start);
    const bool has_point = std::ranges::adjacent_find(line, [](char a, char b) {
                             return a == '.' && is_digit(b);
                           }) != line.end();
    for (std::size_t i = 1; !has_point && i < line.size(); ++i) {
      if (line[i] == ',' && is_decimal_comma(line, i)) return true;
    }
    at = text.find(',', end);
  }
  return false;
}

double printed_value(std::string_view number) {
  const auto parsed = parse_real(number, FloatType::f64, contains(number, ',') ? ',' : '.');
  return parsed ? parsed->value : 0;
}

long double wide_printed_value(std::string_view number) {
  std::string text(number);
  std::ranges::replace(text, ',', '.');
  if (!is_hexadecimal(text))
    std::ranges::replace_if(
        text, [](char c) { return contains("dD", c); }, 'e');
  char* end = nullptr;
  const long double value = std::strtold(text.c_str(), &end);
  return *end == '\0' ? value : printed_value(number);
}

bool names_double(std::string_view number, double value) {
  constexpr std::size_t kDigitsOfDouble = 17;
  const double size = std::abs(value);
  if (is_whole_number(number)) return size < 0x1p53;
  if (!std::isnormal(size)) return significant_digits(number) == 0;
  return number.size() <= kDigitsOfDouble + 1 || significant_digits(number) <= kDigitsOfDouble;
}

bool is_same_value(std::string_view a, std::string_view b) {
  if (printed_value(a) != printed_value(b)) return false;
  const long double value = wide_printed_value(a);
  if (value != wide_printed_value(b)) return false;
  // 4,1000 and 4,10000 may each be two counts.
  if (contains(a, ',') && contains(b, ',') && significant_digits(a) != significant_digits(b))
    return false;
  // Past the range of a long double, only the text is left.
  if (!std::isnormal(value) && significant_digits(a) > 0) return a == b;
  const auto digits_of = [](std::string_view number) {
    std::string digits;
    for (const std::size_t place : significant_places(number)) digits += number[place];
    return digits.erase(digits.find_last_not_of('0') + 1);
  };
  return is_hexadecimal(a) != is_hexadecimal(b) ||
         lower_case(digits_of(a)) == lower_case(digits_of(b));
}

std::vector<std::size_t> significant_places(std::string_view number) {
  std::vector<std::size_t> places;
  places.reserve(number.size());
  for_significant_places(number, [&](std::size_t place) { places.push_back(place); });
  return places;
}

std::size_t significant_digits(std::string_view number) {
  std::size_t count = 0;
  for_significant_places(number, [&](std::size_t) { ++count; });
  return count;
}

bool is_whole_number(std::string_view number) {
  return !number.empty() && all_digits(number.substr(is_sign(number[0]) ? 1 : 0));
}

bool is_short_number(std::string_view number) { return significant_digits(number) <= 3; }

double last_place(std::string_view number) {
  const std::vector<std::size_t> places = significant_places(number);
  if (places.empty() || is_hexadecimal(number)) return 0;
  std::string unit(number);
  for (const std::size_t place : places) unit[place] = place == places.back() ? '1' : '0';
  return std::abs(printed_value(unit));
}

double spread_of(const std::vector<std::string_view>& numbers) {
  std::vector<double> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), printed_value);
  const auto [least, greatest] = std::ranges::minmax(values, comes_before);
  if (least == greatest || std::isnan(least)) return 0;
  return std::isnan(greatest) ? HUGE_VAL : greatest - least;
}

int digits_in_common(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return 0;
  const long double gap = std::abs(static_cast<long double>(a) - b);
  const long double size = std::max(std::abs(a), std::abs(b));
  int digits = 0;
  for (long double scaled = 10 * gap; digits < 17 && scaled <= size; scaled *= 10) ++digits;
  return digits;
}

int common_digits(const std::vector<std::string_view>& numbers) {
  if (numbers.empty()) return 0;
  std::vector<double> values;
  std::size_t printed = 1;
  for (const std::string_view text : numbers) {
    values.push_back(printed_value(text));
    printed = std::max(printed, significant_digits(text));
  }
  const auto [least, greatest] = std::ranges::minmax(values, comes_before);
  return std::min(digits_in_common(least, greatest), static_cast<int>(printed));
}

}  // namespace redscope
