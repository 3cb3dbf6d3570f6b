#include "analysis/compare/text_lines.hpp"

#include <algorithm>

namespace redscope {

void map_value(Mapping& json, TextLines& lines) {
  constexpr std::size_t kMostSavedSingly = 1'000'000;
  constexpr std::size_t kLinesInOne = 1000;
  std::vector<std::string> items;
  const std::size_t step = lines.size() > kMostSavedSingly ? kLinesInOne : 1;
  for (std::size_t first = 0; first < lines.size(); first += step)
    items.emplace_back(lines.text(first, std::min(step, lines.size() - first))).pop_back();
  map_value(json, items);
  if (!json.is_reading()) return;
  for (const std::string_view item : items) {
    for (std::size_t at = 0, end = 0; at <= item.size(); at = end + 1) {
      end = std::min(item.find('\n', at), item.size());
      lines.push_back(item.substr(at, end - at));
    }
  }
}

}  // namespace redscope
