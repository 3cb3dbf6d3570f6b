#include "plots/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "plots/pictures/pictures.hpp"
#include "plots/text/text.hpp"
#include "plots/wording.hpp"
#include "support/names.hpp"
#include "support/whole_file.hpp"

namespace redscope {
namespace {

std::string script(const Report& report, Device device) {
  if (report.figures.empty()) {
    throw UserError(fmt::format("this result has nothing to draw; ask for a .html or .csv file. {}",
                                joined(report.notes, " ")));
  }
  return gnuplot_script(report.figures.front(), device, PageLayout::paper);
}

struct Format {
  std::string_view extension;
  std::string (*contents)(const Report&);
};

std::string_view name(const Format& format) { return format.extension; }

constexpr std::array kFormats{
    Format{".svg", [](const Report& r) { return run_gnuplot(script(r, Device::svg)); }},
    Format{".png", [](const Report& r) { return run_gnuplot(script(r, Device::png)); }},
    Format{".pdf", [](const Report& r) { return run_gnuplot(script(r, Device::pdf)); }},
    Format{".html", report_html},
    Format{".csv", report_csv},
    Format{".gp", [](const Report& r) { return script(r, Device::pdf); }}};

Format format_of(const std::string& path) {
  std::string lower = path;
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const Format& format : kFormats) {
    if (lower.ends_with(format.extension)) return format;
  }
  throw UserError(fmt::format("cannot tell what to draw from the name \"{}\"; end it in one of {}",
                              printable(path), list_names(kFormats)));
}

}  // namespace

std::string text_report(const Report& report, const Terminal& terminal) {
  const auto columns = static_cast<std::size_t>(std::clamp(terminal.columns, 40, 120));
  return report_text(report, {columns, terminal.colour});
}

void check_picture_name(const std::string& path) { format_of(path); }

void write_picture(const Report& report, const std::string& path) {
  write_whole_file(path, format_of(path).contents(report));
}

}  // namespace redscope
