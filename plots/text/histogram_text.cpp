#include <algorithm>
#include <array>
#include <cmath>

#include "plots/bins.hpp"
#include "plots/palette.hpp"
#include "plots/text/text.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::array kBlocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
// In character cells, chosen by eye.
constexpr std::size_t kWidestBin = 6;
constexpr std::size_t kLeastCells = 16;  // for the histogram, however narrow the terminal

/// Bins laid out over the middle of a row of character cells.
struct CellRuler {
  Bins bins;
  std::size_t cells = 0;
  std::size_t cells_per_bin = 1;
  std::size_t margin = 0;

  [[nodiscard]] Wide cell_width() const { return bins.width / static_cast<Wide>(cells_per_bin); }
  [[nodiscard]] Wide start() const {
    return bins.edge(0) - static_cast<Wide>(margin) * cell_width();
  }
  [[nodiscard]] std::size_t cell(Wide value) const {
    const Wide place = std::floor((value - start()) / cell_width());
    return static_cast<std::size_t>(std::clamp<Wide>(place, 0, static_cast<Wide>(cells - 1)));
  }
};

CellRuler ruler_for(const Histogram& histogram, Interval values, std::size_t cells) {
  const Wide zero = histogram.axis.value(0);
  values = {std::min(values.low, zero), std::max(values.high, zero)};
  const Bins bins = aligned_bins(histogram.series, histogram.type, values, cells);
  const std::size_t cells_per_bin = std::min(cells / bins.count, kWidestBin);
  return {bins, cells, cells_per_bin, (cells - bins.count * cells_per_bin) / 2};
}

/// Top row first. Each series is scaled to its own peak, and no result is too rare to be seen.
std::vector<Row> bars(const Series& series, const CellRuler& ruler, std::size_t height) {
  std::vector<Row> rows(height, Row(ruler.cells, " "));
  const std::vector<Wide> share = shares(series, ruler.bins);
  const Wide peak = *std::max_element(share.begin(), share.end());
  for (std::size_t bin = 0; bin < share.size(); ++bin) {
    if (share[bin] == 0) continue;
    auto eighths = static_cast<std::size_t>(
        std::max(1.0L, std::round(share[bin] / peak * static_cast<Wide>(8 * height))));
    for (std::size_t row = height; row-- > 0;) {
      const std::size_t level = std::min<std::size_t>(eighths, 8);
      eighths -= level;
      for (std::size_t i = 0; i < ruler.cells_per_bin; ++i) {
        rows[row][ruler.margin + bin * ruler.cells_per_bin + i] = kBlocks[level];
      }
    }
  }
  return rows;
}

Row marks(const Series& series, const CellRuler& ruler) {
  Row row(ruler.cells, " ");
  if (series.outcomes.empty()) return row;
  const std::size_t first = ruler.cell(series.outcomes.front().value);
  const std::size_t last = ruler.cell(series.outcomes.back().value);
  for (std::size_t cell = first; cell < last; ++cell) row[cell] = "─";
  row[first] = "├";
  row[last] = first < last ? "┤" : series.shape == Series::Shape::single ? "▼" : "┼";
  return row;
}

void add_axis(Lines& lines, const Histogram& histogram, const CellRuler& ruler,
              std::size_t indent) {
  const ErrorAxis& axis = histogram.axis;
  const Wide per_cell = ruler.cell_width() / axis.unit;
  const Wide low = axis.position(ruler.start());
  const Wide step = round_step(9 * per_cell);
  Row line(ruler.cells, "─");
  std::string labels;
  for (std::size_t i = 0; i < ruler.cells; ++i) {
    const Wide multiple = std::ceil(low / step) + static_cast<Wide>(i);
    if (multiple * step >= low + per_cell * static_cast<Wide>(ruler.cells)) break;
    const std::size_t cell = ruler.cell(axis.value(multiple * step));
    line[cell] = multiple == 0 && histogram.marks_zero ? "┼" : "┬";
    const std::string label = replaced(brief(multiple * step), ".0e", "e");
    const std::size_t start =
        std::min(cell - std::min(cell, label.size() / 2), ruler.cells - label.size());
    if (labels.empty() || start > labels.size()) {
      labels += repeated(" ", start - labels.size()) + label;
    }
  }
  lines.push_back(axis.quantity + repeated(" ", indent - text_width(axis.quantity)) +
                  joined(line, ""));
  lines.push_back(axis.unit_name + repeated(" ", indent - text_width(axis.unit_name)) + labels);
}

}  // namespace

Lines figure_lines(Histogram histogram, const Screen& screen) {
  std::erase_if(histogram.series, [](const Series& series) { return !series.is_on_terminal; });
  const std::optional<Interval> values = value_range(histogram.series);
  if (!values) return {};
  std::size_t indent =
      std::max(text_width(histogram.axis.quantity), text_width(histogram.axis.unit_name));
  for (const Series& series : histogram.series) indent = std::max(indent, text_width(series.name));
  ++indent;
  const CellRuler ruler =
      ruler_for(histogram, *values, std::max(screen.columns, indent + kLeastCells) - indent);

  Lines lines;
  for (const Series& series : histogram.series) {
    const std::string name = series.name + repeated(" ", indent - text_width(series.name));
    if (series.outcomes.empty()) {
      lines.push_back(name + series.remark);
      continue;
    }
    std::vector<Row> rows = series.shape == Series::Shape::distribution
                                ? bars(series, ruler, screen.roomy ? 2 : 1)
                                : std::vector<Row>{marks(series, ruler)};
    for (Row& row : rows) {
      std::string& zero = row[ruler.cell(histogram.axis.value(0))];
      if (histogram.marks_zero && zero == " ") zero = "┊";
      std::string line = (&row == &rows.back() ? name : repeated(" ", indent)) + joined(row, "");
      line.erase(line.find_last_not_of(' ') + 1);
      lines.push_back(screen.styled(line, palette(series.colour).ansi));
    }
  }
  add_axis(lines, histogram, ruler, indent);
  return lines;
}

}  // namespace redscope
