#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/block_list.hpp"
#include "support/mapping.hpp"

namespace redscope {

/// Lines of text, in four bytes each beside their own. None may hold a line break.
class TextLines {
 public:
  void push_back(std::string_view line) {
    text_.append(line) += '\n';
    ends_.push_back(static_cast<std::uint32_t>(text_.size()));
  }

  void reserve(std::size_t bytes) { text_.reserve(bytes); }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  std::string_view operator[](std::size_t line) const {
    const std::string_view whole = text(line, 1);
    return whole.substr(0, whole.size() - 1);
  }

  /// So many lines, each with its line break.
  [[nodiscard]] std::string_view text(std::size_t first, std::size_t count) const {
    const auto start_of = [&](std::size_t line) { return line == 0 ? 0 : ends_[line - 1]; };
    return std::string_view(text_).substr(start_of(first),
                                          start_of(first + count) - start_of(first));
  }

 private:
  std::string text_;
  BlockList<std::uint32_t> ends_;
};

/// As a list of strings. In a long one, a string holds many lines, since each costs 80 bytes to
/// read.
void map_value(Mapping& json, TextLines& lines);

}  // namespace redscope
