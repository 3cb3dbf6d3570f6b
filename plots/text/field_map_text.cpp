#include <fmt/core.h>

#include <array>
#include <cmath>

#include "plots/text/text.hpp"

namespace redscope {

/// Tiles are merged until the map fits, and each cell shows its worst.
Lines figure_lines(const FieldMap& map, const Screen& screen) {
  constexpr std::array<std::string_view, 4> kShades{"█", "▓", "▒", "░"};
  const auto [fewest, most] = map.range();
  const auto shade_of = [&, low = fewest, high = most](double digits) {
    return static_cast<std::size_t>((digits - low) *
                                    std::min(1.0, kShades.size() / (high - low + 1)));
  };
  const std::size_t rows = std::min<std::size_t>(map.rows.tiles, screen.roomy ? 16 : 8);
  const std::size_t columns =
      std::min<std::size_t>(2 * map.columns.tiles, std::min<std::size_t>(64, screen.columns - 2));
  Lines lines{map.title};
  for (std::size_t row = 0; row < rows; ++row) {
    std::string& line = lines.emplace_back("│");
    for (std::size_t column = 0; column < columns; ++column) {
      double digits = NAN;
      const std::size_t first = column * map.columns.tiles / columns;
      const std::size_t end = std::max(first + 1, (column + 1) * map.columns.tiles / columns);
      for (std::size_t y = row * map.rows.tiles / rows; y < (row + 1) * map.rows.tiles / rows;
           ++y) {
        for (std::size_t x = first; x < end; ++x)
          digits = std::fmin(digits, map.digits[y * map.columns.tiles + x]);
      }
      line += std::isnan(digits) ? " " : kShades[shade_of(digits)];
    }
    line += "│";
  }
  std::string key;
  for (double from = fewest, to = from; from <= most; from = ++to) {
    while (to < most && shade_of(to + 1) == shade_of(from)) ++to;
    key += fmt::format("{} {}{}  ", kShades[shade_of(from)], from,
                       to > from ? fmt::format("-{}", to) : "");
  }
  lines.push_back(key + "blank: never changed");
  lines.push_back(fmt::format("across: {}, 0 to {}", map.columns.label, map.columns.length - 1));
  if (map.rows.length > 1)
    lines.back() += fmt::format("; down: {}, 0 to {}", map.rows.label, map.rows.length - 1);
  return lines;
}

}  // namespace redscope
