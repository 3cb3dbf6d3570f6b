#include "plots/pictures/legend.hpp"

#include <fmt/core.h>

#include <array>

#include "plots/palette.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

// In inches, for 9-point type. gnuplot cannot measure text, so a character's width is an estimate.
constexpr double kLegendLine = 0.22;
constexpr double kCharacterWidth = 0.072;

}  // namespace

std::string rgb(std::size_t colour) { return fmt::format("rgb '#{}'", palette(colour).rgb); }
std::string solid_line(std::size_t colour) { return "lc " + rgb(colour) + " lw 1.4"; }
std::string dashed_line(const std::string& colour) { return "lc " + colour + " lw 1 dt (5,3)"; }

std::string power_of_ten(int exponent) {
  constexpr std::array kRaised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(exponent)) {
    text += c == '-' ? "⁻" : kRaised.at(static_cast<std::size_t>(c - '0'));
  }
  return text;
}

std::string caption_label(const std::string& caption, Sheet sheet) {
  if (caption.empty()) return "";
  return fmt::format("set label {} at {}, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'\n",
                     gnuplot_string(caption), sheet.is_narrow() ? "screen x(0.1)" : "graph 0");
}

double add_legend(std::string& script, const std::vector<LegendEntry>& entries, Sheet sheet) {
  if (entries.empty()) return 0;
  const double start = sheet.is_narrow() ? 0.1 : kLeftMargin;
  double x = start;
  double y = sheet.headroom + kLegendLine / 2;
  for (const auto& [label, line, fill, point] : entries) {
    const double width = 0.28 + kCharacterWidth * static_cast<double>(text_width(label));
    if (x > start && x + width > sheet.width) {
      x = start;
      y += kLegendLine;
    }
    const auto at = [&](double right, double down) {
      return fmt::format("screen x({:.2f}), y({:.2f})", x + right, y + down);
    };
    if (!line.empty()) {
      script += fmt::format("set arrow from {} to {} nohead {}\n", at(0, 0), at(0.22, 0), line);
    }
    if (!fill.empty()) {
      script += fmt::format(
          "set object rectangle from {0} to {1} noclip fc {2} fs transparent solid 0.3 "
          "border lc {2} lw 1\n",
          at(0, -0.05), at(0.22, 0.05), fill);
    }
    if (!point.empty()) script += fmt::format("set label '' at {} point {}\n", at(0.11, 0), point);
    script += fmt::format("set label {} at {}\n", gnuplot_string(label), at(0.28, 0));
    x += width + 0.17;
  }
  return y + kLegendLine / 2 - sheet.headroom;
}

}  // namespace redscope
