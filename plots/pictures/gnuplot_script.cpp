#include <fmt/core.h>

#include "plots/pictures/pictures.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

// Lengths are in inches. All are chosen for legibility.
constexpr double kWidth = 7;          // spans a printed page
constexpr double kNarrowWidth = 3.8;  // fits a phone
constexpr double kTitleLine = 0.2;
constexpr std::size_t kTitleColumns = 76;
constexpr std::size_t kTitleLines = 4;
constexpr double kPixelsPerInch = 240;

/// Scaled so that on every device a font size and a line width are in points.
std::string terminal(Device device, double width, double height) {
  constexpr std::string_view kCommon = "noenhanced font 'sans-serif,9' background '#ffffff'";
  switch (device) {
    case Device::svg:
      return fmt::format("svg size {:.0f},{:.0f} dynamic {}", width * 72, height * 72, kCommon);
    case Device::png:
      return fmt::format(
          "pngcairo size {:.0f},{:.0f} {} fontscale {:.3} linewidth {:.3} dashlength 2.5 "
          "pointscale 2.5",
          width * kPixelsPerInch, height * kPixelsPerInch, kCommon, kPixelsPerInch / 96,
          kPixelsPerInch / 72);
    case Device::pdf: break;
  }
  return fmt::format("pdfcairo size {:.2f}in,{:.2f}in {} fontscale 0.75 linewidth 2", width, height,
                     kCommon);
}

}  // namespace

std::string gnuplot_string(const std::string& text) {
  // gnuplot's SVG passes "&#x" and "]]>" through as markup; a zero-width space breaks them up.
  const std::string plain = replaced(replaced(text, "&#", "&\u200b#"), "]]>", "]]\u200b>");
  std::string quoted = "\"";
  for (const char c : plain) {
    // Octal escapes are decoded after commands and macros have been substituted. A quote gets none,
    // since gnuplot 5 and 6 differ on how many digits follow a leading 0.
    if (c == '"') {
      quoted += "\\\"";
    } else if (c == '\\' || c == '`' || c == '@') {
      quoted += fmt::format("\\{:o}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::string gnuplot_script(const Figure& figure, Device device, PageLayout layout) {
  std::vector<std::string> title;
  if (layout == PageLayout::paper) {
    title = wrapped(std::visit([](const auto& f) { return f.title; }, figure), kTitleColumns);
    if (title.size() > kTitleLines) {
      title.erase(title.begin() + kTitleLines - 2, title.end() - 1);
      title.insert(title.end() - 1, "…");
    }
  }
  const Sheet sheet{layout == PageLayout::narrow ? kNarrowWidth : kWidth,
                    0.08 + kTitleLine * static_cast<double>(title.size())};
  const Drawing drawing = std::visit([&](const auto& f) { return drawing_of(f, sheet); }, figure);

  std::string script = fmt::format(
      "# Draws on standard output: gnuplot THIS_FILE > PICTURE\n"
      "set encoding utf8\n"
      "set terminal {}\n"
      "# x(d) and y(d) place a point d inches from the left and from the top.\n"
      "x(d) = d / {:.3f}\n"
      "y(d) = 1 - d / {:.3f}\n"
      "unset key\n",
      terminal(device, sheet.width, drawing.height), sheet.width, drawing.height);
  for (std::size_t i = 0; i < title.size(); ++i) {
    script += fmt::format("set label {} at screen 0.5, y({:.2f}) center font ',10.5'\n",
                          gnuplot_string(title[i]), 0.16 + kTitleLine * static_cast<double>(i));
  }
  return script + drawing.commands;
}

}  // namespace redscope
