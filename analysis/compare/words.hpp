#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/characters.hpp"

// The words of a printed label.
namespace redscope {

using Words = std::vector<std::string>;

/// In lower case. "ExecutionTime" is two.
inline Words words_in(std::string_view text) {
  Words words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_letter(text[i])) continue;
    const bool is_hump = i > 1 && text[i] < 'a' && text[i - 1] >= 'a' && text[i - 2] >= 'a';
    if (i == 0 || !is_letter(text[i - 1]) || is_hump) words.emplace_back();
    words.back() += static_cast<char>(text[i] | 0x20);
  }
  return words;
}

/// Each word of `list` has a space on both sides.
inline bool is_among(const std::string& word, std::string_view list) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

}  // namespace redscope
