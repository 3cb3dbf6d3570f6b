#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "plots/figure.hpp"
#include "support/number_words.hpp"

namespace redscope {

/// A share from 0 to 1, which reads 100% only if it is 1.
std::string percent(Wide share);

/// The shortest decimal that reads back as `value` in its type.
std::string shortest(double value, FloatType type);

/// Spells out control characters, as in \x1b, and replaces bytes that are not UTF-8.
std::string printable(std::string_view bytes);

std::string shell_quoted(std::string_view word);

/// A list of words as a shell takes them, with *** for any secret.
std::string command_text(const std::vector<std::string>& words);

std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// With spaces between those that are not empty.
std::string paragraph(std::vector<std::string> sentences);
std::string repeated(std::string_view text, std::size_t times);

/// "a, b, c and 5 more".
std::string some_of(const std::vector<std::string>& names);

/// The number of code points.
std::size_t text_width(std::string_view text);

/// Breaks at spaces, and inside a word that is longer than a line.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

}  // namespace redscope
