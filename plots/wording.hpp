#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "plots/figure.hpp"

namespace redscope {

/// A whole number with commas between its thousands.
std::string grouped(std::string digits);

/// Two or three significant digits, or a whole number, as in 0.25, 12.3, 3,010 and 1.2e-8.
std::string brief(Wide number);
std::string brief_signed(Wide number);

/// As `brief`, but never below the number, so that a bound stays a bound.
std::string brief_bound(Wide number);

/// 1,234,567; rounded as by `brief` from 10^12 on.
std::string counted(Wide count);

/// "1 rank", "1,024 ranks".
std::string counted(Wide count, std::string_view noun);

/// A share from 0 to 1, which reads 100% only if it is 1.
std::string percent(Wide share);

/// The shortest decimal that reads back as `value` in its type.
std::string shortest(double value, FloatType type);

/// Spells out control characters, as in \x1b, and replaces bytes that are not UTF-8.
std::string printable(std::string_view bytes);

std::string shell_quoted(std::string_view word);

/// A list of words as a shell takes them.
std::string command_text(const std::vector<std::string>& words);

std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string repeated(std::string_view text, std::size_t times);

/// The number of code points.
std::size_t text_width(std::string_view text);

/// Breaks at spaces, and inside a word that is longer than a line.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

}  // namespace redscope
