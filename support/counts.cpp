#include "support/counts.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "support/user_error.hpp"

namespace redscope {
namespace {

template <class Number>
bool parse_whole(const std::string& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

std::uint64_t parse_count(const std::string& text, CountRange range, const std::string& option) {
  std::uint64_t count = 0;
  bool is_whole = parse_whole(text, count);
  if (double real = 0; !is_whole && parse_whole(text, real)) {
    is_whole = real >= 0 && real < 0x1p64 && real == std::floor(real);
    count = is_whole ? static_cast<std::uint64_t>(real) : 0;
  }
  if (!is_whole || count < range.least || count > range.most) {
    throw UserError(fmt::format("{} takes a whole number from {} to {}, not \"{}\"", option,
                                range.least, range.most, text));
  }
  return count;
}

double parse_in_range(const std::string& text, RealRange range, const std::string& option) {
  double real = 0;
  if (parse_whole(text, real) &&
      (real > range.above || (range.includes_lower && real == range.above)) &&
      (real < range.below || (range.includes_upper && real == range.below))) {
    return real;
  }
  const std::string upper =
      fmt::format(" and {} {}", range.includes_upper ? "at most" : "below", range.below);
  throw UserError(fmt::format("{} takes a number {} {}{}, not \"{}\"", option,
                              range.includes_lower ? "of at least" : "above", range.above,
                              std::isinf(range.below) ? "" : upper, text));
}

}  // namespace redscope
