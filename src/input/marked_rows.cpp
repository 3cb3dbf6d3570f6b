#include "src/input/marked_rows.hpp"

#include <fmt/core.h>

#include "src/input/fields.hpp"
#include "src/input/number_parser.hpp"
#include "src/input/text_sample.hpp"
#include "support/characters.hpp"

namespace redscope {

MarkedRows::MarkedRows(const LineReader& lines, const TextLayout& layout,
                       const ReadOptions& options)
    : lines_(lines), layout_(layout), is_in_doubt_(options.comments.empty() && !layout.is_list) {
  for (const auto& [text, number] : layout.comments_above) watch({text, number});
}

bool MarkedRows::is_whole_row(const Line& line) const {
  const SampledRow row(line, layout_.delimiter);
  const std::size_t width = layout_.numeric.size();
  if (row.cells.size() < width || row.filled > layout_.columns.count) return false;
  // Between blanks, "# 1 2" and "#dt 0.1" are what comments on a table of numbers look like.
  const bool is_bare_mark = row.cells[0].find_first_not_of(kCommentMarks) == std::string::npos;
  if (layout_.delimiter == kBlanks && (is_bare_mark || layout_.numeric[0])) return false;
  bool has_value = false;
  for (std::size_t i = 1; i < width; ++i) {
    if (!layout_.numeric[i]) continue;
    if (!is_meant_as_number(row.cells[i])) return false;
    has_value = has_value || is_number(row.cells[i]);
  }
  return has_value;
}

void MarkedRows::watch(const Line& line) {
  if (!is_in_doubt_ || !comment_in(line.text) || !is_whole_row(line)) return;
  const std::string_view text = trim(line.text);
  if (!layout_.numeric[0] && !text.starts_with("# ")) {
    throw lines_.error(line.number,
                       fmt::format("\"{}\" may be a comment or a row; give --comments none to read "
                                   "it, or --comments '{}' to leave it out",
                                   excerpt(text), text[0]));
  }
  if (count_++ == 0) first_ = fmt::format("Line {} (\"{}\")", line.number, excerpt(text));
}

std::optional<std::string> MarkedRows::note() const {
  if (count_ == 0) return std::nullopt;
  return fmt::format("{} {}; --comments none reads such rows.", first_,
                     count_ == 1
                         ? "was left out as a comment"
                         : fmt::format("and {} more were left out as comments", count_ - 1));
}

}  // namespace redscope
