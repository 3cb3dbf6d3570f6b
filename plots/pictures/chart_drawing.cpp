#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "plots/bins.hpp"
#include "plots/pictures/legend.hpp"
#include "plots/pictures/pictures.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr double kChartMargin = kLeftMargin + 0.16;

/// An axis fitted to its data. gnuplot is given places from 0 to 1, whatever their magnitude.
class FittedAxis {
 public:
  explicit FittedAxis(const Axis& axis) : axis_(axis) {
    for (const auto& tick : axis.ticks) include(tick.first);
  }

  void include(double value) {
    if (!std::isfinite(scaled(value))) return;
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }

  void add_margins(bool stands_on_zero) {
    if (low_ > high_) low_ = high_ = 0;
    // An axis with one value must not reach across zero: there are no negative seconds.
    if (low_ == high_ && !axis_.is_logarithmic && axis_.ticks.empty()) {
      const Wide value = low_;
      low_ = value - std::abs(value) / 10;
      high_ = value == 0 ? 1 : value + std::abs(value) / 10;
    }
    const Wide margin =
        low_ == high_ ? std::max<Wide>(std::abs(low_) / 10, 0.5) : (high_ - low_) / 25;
    if (!stands_on_zero || low_ != 0) low_ -= margin;
    high_ += margin;
  }

  /// Not finite if the axis cannot show the value.
  [[nodiscard]] double place(Wide value) const {
    return static_cast<double>((scaled(value) - low_) / (high_ - low_));
  }

  /// As gnuplot's list of labels and places.
  [[nodiscard]] std::string ticks(Wide most) const {
    std::vector<std::string> list;
    const auto add = [&](Wide value, const std::string& label) {
      const double at = place(value);
      if (!(at >= 0 && at <= 1)) return;
      // gnuplot takes a tick's label for a format.
      list.push_back(fmt::format("{} {:.5f}", gnuplot_string(replaced(label, "%", "%%")), at));
    };
    for (const auto& [value, label] : axis_.ticks) add(value, label);
    if (list.empty() && axis_.is_logarithmic) add_powers(most, add);
    if (list.size() < 2 && axis_.ticks.empty()) {
      list.clear();
      const auto [low, high] = std::pair(unscaled(low_), unscaled(high_));
      const Wide step = round_step((high - low) / most);
      for (Wide i = std::ceil(low / step), left = 2 * most; left > 0; ++i, --left) {
        add(i * step, i == 0 ? "0" : fmt::format("{:.7g}", i * step));
      }
    }
    return "(" + joined(list, ", ") + ")";
  }

 private:
  [[nodiscard]] Wide scaled(Wide value) const {
    return axis_.is_logarithmic ? std::log10(value) : value;
  }
  [[nodiscard]] Wide unscaled(Wide at) const {
    return axis_.is_logarithmic ? std::pow(10.0L, at) : at;
  }

  template <class Add>
  void add_powers(Wide most, Add add) const {
    const int stride = static_cast<int>(round_step(std::max(1.0L, (high_ - low_) / most)));
    const bool is_plain = low_ > -3 && high_ < 5;
    for (auto power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
      if (power % stride != 0) continue;
      const Wide value = std::pow(10.0L, power);
      add(value, is_plain ? fmt::format("{:g}", value) : power_of_ten(power));
      if (3 * (high_ - low_) > most) continue;
      for (const int factor : {2, 5}) {
        add(factor * value, is_plain ? fmt::format("{:g}", factor * value)
                                     : fmt::format("{}·{}", factor, power_of_ten(power)));
      }
    }
  }

  const Axis& axis_;
  Wide low_ = std::numeric_limits<Wide>::infinity();
  Wide high_ = -low_;
};

/// Solid, dashed, dotted, and then a dash with one dot, two dots and so on.
std::string dash_pattern(std::size_t dash) {
  if (dash == 0) return "";
  if (dash < 3) return dash == 1 ? " dt (5,3)" : " dt (1,2)";
  // gnuplot takes four pairs at most, so after three dots the dash grows.
  return fmt::format(" dt ({},2{})", 6 + 5 * ((dash - 3) / 3),
                     repeated(",1,2", 1 + (dash - 3) % 3));
}

LegendEntry styles_of(const Curve& curve) {
  // The point types that look alike on every device. After them, they come again, larger.
  constexpr std::array kPointTypes{6, 4, 8, 2, 12, 10, 1, 3, 7, 5, 9, 13, 11};
  const std::string colour = rgb(curve.colour);
  const std::string line = solid_line(curve.colour) + dash_pattern(curve.dash);
  const std::size_t round = curve.mark.value_or(0) / kPointTypes.size();
  const std::string mark =
      fmt::format("pt {} ps {:.2f} lc {}", kPointTypes[curve.mark.value_or(0) % kPointTypes.size()],
                  0.55 + 0.45 * static_cast<double>(round), colour);
  switch (curve.style) {
    case Curve::Style::line: return {curve.name, line};
    case Curve::Style::dashed: return {curve.name, dashed_line(colour)};
    case Curve::Style::thin: return {curve.name, "lc " + colour + " lw 0.5"};
    case Curve::Style::points: return {.label = curve.name, .point = mark};
    case Curve::Style::bars:
    case Curve::Style::band: return {.label = curve.name, .fill = colour};
    case Curve::Style::line_and_points: break;
  }
  return {curve.name, line, "", curve.mark ? mark : "pt 7 ps 0.4 lc " + colour};
}

/// Lines of x, y and the top, with an empty one for each gap.
std::string rows_of(const Curve& curve, const FittedAxis& x, const FittedAxis& y) {
  std::string rows;
  const auto add = [&](double at, double value, double top) {
    const std::array row{x.place(at), y.place(value), y.place(top)};
    rows += std::isfinite(row[0] + row[1] + row[2])
                ? fmt::format("{:.5f} {:.5f} {:.5f}\n", row[0], row[1], row[2])
                : "\n";
  };
  for (const auto& [at, value, top] : curve.points) {
    if (curve.style != Curve::Style::bars) {
      add(at, value, curve.style == Curve::Style::band ? top : value);
    } else if (value != top) {
      add(at - 0.4, top, top);
      add(at - 0.4, value, top);
      add(at + 0.4, value, top);
      add(at + 0.4, top, top);
      rows += "\n";
    }
  }
  return rows;
}

std::string plot(const Chart::Panel& panel, std::size_t number, Sheet sheet, double bottom,
                 bool is_small) {
  FittedAxis x(panel.x);
  FittedAxis y(panel.y);
  for (const Curve& curve : panel.curves) {
    for (const Curve::Point& point : curve.points) {
      x.include(point.x);
      y.include(point.y);
      if (!styles_of(curve).fill.empty()) y.include(point.top);
      if (curve.style != Curve::Style::bars) continue;
      x.include(point.x - 0.5);
      x.include(point.x + 0.5);
    }
  }
  x.add_margins(false);
  y.add_margins(std::ranges::count(panel.curves, Curve::Style::bars, &Curve::style) > 0);
  std::string script = fmt::format(
      "set xtics {} out nomirror scale 0.6 offset 0,0.3\n"
      "set ytics {} out nomirror scale 0.6 offset 0.4,0\n"
      "set label {} at graph 0.5, screen y({:.2f}) center\n"
      "set label {} at screen x(0.14), graph 0.5 center rotate by 90\n",
      x.ticks(sheet.is_narrow() ? 5 : 10), y.ticks(is_small || sheet.stretch < 0.6 ? 3 : 7),
      gnuplot_string(panel.x.label), bottom + 0.38, gnuplot_string(panel.y.label));
  std::size_t tags = 0;                             // go above and below in turn
  std::vector<std::string> parts{"-1 with lines"};  // gnuplot draws no axes without a curve
  for (const Curve& curve : panel.curves) {
    const std::string rows = rows_of(curve, x, y);
    if (rows.find('.') == std::string::npos) continue;
    if (!curve.tag.empty()) {
      const double at = x.place(curve.points[0].x);
      script += fmt::format("set label {} at {:.5f}, {:.5f} {}{} font ',8'\n",
                            gnuplot_string(curve.tag), at, y.place(curve.points[0].y),
                            at > 0.85 ? "right offset -0.6," : "left offset 0.6,",
                            tags++ % 2 == 0 ? 0.4 : -0.4);
    }
    const std::string block = fmt::format("$panel{}_curve{}", number, parts.size());
    script += fmt::format("{} << END\n{}END\n", block, rows);
    const auto [label, line, fill, point] = styles_of(curve);
    if (!fill.empty()) {
      parts.push_back(fmt::format(
          "{0} using 1:2:3 with filledcurves fc {1} fs transparent solid 0.25 noborder, "
          "{0} using 1:2 with lines lc {1} lw 0.6, {0} using 1:3 with lines lc {1} lw 0.6",
          block, fill));
    }
    if (!line.empty()) parts.push_back(fmt::format("{} using 1:2 with lines {}", block, line));
    if (!point.empty()) parts.push_back(fmt::format("{} using 1:2 with points {}", block, point));
  }
  return script + "plot [0:1][0:1] " + joined(parts, ", \\\n     ") +
         "\nunset arrow\nunset label\nunset object\n";
}

/// Leaves room for ticks that are names.
double left_margin(const Axis& y, Sheet sheet) {
  double margin = kChartMargin;
  for (const auto& [value, label] : y.ticks)
    margin = std::max(margin, 0.2 + 0.072 * static_cast<double>(text_width(label)));
  return std::min(margin, sheet.width / 2);
}

}  // namespace

Drawing drawing_of(const Chart& chart, Sheet sheet) {
  std::vector<LegendEntry> entries;
  for (const Chart::Panel& panel : chart.panels) {
    for (const Curve& curve : panel.curves) {
      if (curve.name.empty() || std::ranges::count(entries, curve.name, &LegendEntry::label) > 0)
        continue;
      entries.push_back(styles_of(curve));
    }
  }
  const double height = (chart.is_small             ? 1.1
                         : chart.panels.size() == 1 ? 2.8
                                                    : 1.9) *
                        (sheet.is_narrow() ? 0.8 : 1) * sheet.stretch;
  std::string script = fmt::format(
      "set multiplot\nset border 3 lw 0.7\nset grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5\n"
      "set rmargin at screen x({:.2f})\n",
      sheet.width - kRightMargin);
  double y = sheet.headroom + add_legend(script, entries, sheet);
  for (std::size_t i = 0; i < chart.panels.size(); ++i) {
    y += kCaptionHeight + height;
    script += fmt::format("\nset tmargin at screen y({:.2f})\nset bmargin at screen y({:.2f})\n",
                          y - height, y);
    script +=
        fmt::format("set lmargin at screen x({:.2f})\n", left_margin(chart.panels[i].y, sheet));
    script += caption_label(chart.panels[i].caption, sheet) +
              plot(chart.panels[i], i + 1, sheet, y, chart.is_small);
    y += kAxisHeight;
  }
  return {y, script + "unset multiplot\n"};
}

}  // namespace redscope
