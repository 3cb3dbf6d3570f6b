#include "support/number_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace redscope {
namespace {

bool needs_no_exponent(long double size) { return size >= 0.001L && size < 99'999.5L; }

}  // namespace

std::string grouped(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string brief(long double number) {
  if (std::isnan(number)) return "NaN";
  if (number < 0) return "-" + brief(-number);
  if (std::isinf(number)) return "inf";
  if (number == 0) return "0";
  if (needs_no_exponent(number)) {
    if (number >= 99.95L) return grouped(fmt::format("{:.0f}", number));
    return fmt::format("{:.{}g}", number, number < 1 ? 2 : 3);
  }
  const std::string text = fmt::format("{:.1e}", number);
  return fmt::format("{}e{}", text.substr(0, 3), std::stoi(text.substr(4)));
}

std::string brief_signed(long double number) { return (number > 0 ? "+" : "") + brief(number); }

std::string brief_bound(long double number) {
  if (!std::isfinite(number) || number <= 0) return brief(number);
  const long double decade = std::pow(10.0L, std::floor(std::log10(number)));
  const long double last_place =
      needs_no_exponent(number) && number >= 1 ? std::min(decade / 100, 1.0L) : decade / 10;
  // The slack only absorbs the error of `last_place`: it is below a double's precision.
  return brief(std::ceil(number / last_place * (1 - 1e-18L)) * last_place);
}

std::string counted(long double count) {
  return count >= 0 && count < 1e12L ? grouped(fmt::format("{:.0f}", count)) : brief(count);
}

std::string counted(long double count, std::string_view noun) {
  return fmt::format("{} {}{}", counted(count), noun, count == 1 ? "" : "s");
}

}  // namespace redscope
