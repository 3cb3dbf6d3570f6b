#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "src/input/text_layout.hpp"

namespace redscope {

/// Looks among a table's comments for whole rows, such as "#bolt,2.5", unless --comments was given.
class MarkedRows {
 public:
  MarkedRows(const LineReader& lines, const TextLayout& layout, const ReadOptions& options);

  /// Takes a line that holds no data. Throws if its mark may be part of a row's label.
  void watch(const Line& line);

  /// Names the rows that were plainly commented out.
  [[nodiscard]] std::optional<std::string> note() const;

 private:
  [[nodiscard]] bool is_whole_row(const Line& line) const;

  const LineReader& lines_;
  const TextLayout& layout_;
  bool is_in_doubt_;
  std::string first_;
  std::size_t count_ = 0;
};

}  // namespace redscope
