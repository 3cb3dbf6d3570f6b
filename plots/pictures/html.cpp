#include <fmt/core.h>

#include <utility>

#include "plots/pictures/pictures.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; line-height: 1.25 }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
h3 { font-size: 1rem; margin: 1.5rem 0 .3rem }
.verdict { border-left: 4px solid #0072b2; background: #eef6fb; padding: .7rem 1rem }
.note { border-left: 4px solid #e69f00; background: #fdf6e7; padding: .5rem 1rem }
figure { margin: 1.5rem 0 }
svg { width: 100%; height: auto }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1.5rem }
dt { color: #555 }
dd { margin: 0 }
.table { overflow-x: auto }
table { border-collapse: collapse; min-width: 100%; font-size: .88rem;
        font-variant-numeric: tabular-nums }
th, td { padding: .25rem .5rem; text-align: right; white-space: pre; border-bottom: 1px solid #e4e4e4 }
thead th { border-bottom-color: #555 }
th:first-child { text-align: left; position: sticky; left: 0; background: #fff }
tbody th { font-weight: normal; color: #555 }
pre { background: #f4f4f4; padding: .7rem 1rem; white-space: pre-wrap; font-size: .88rem }
td.detail { text-align: left; white-space: normal; color: #555; padding-left: 1.5rem }
tr:has(+ tr > .detail) > * { border-bottom: 0 }
.listing { white-space: pre; overflow: auto; max-height: 70rem; overflow-wrap: normal }
.listing i { color: #888; font-style: normal; user-select: none }
mark { background: #fbd9c0 }
s { color: #999 }
.narrow { display: none }
@media screen and (max-width: 34rem) {
  body { margin: 1rem auto }
  .wide { display: none }
  .narrow, dl { display: block }
  dd { margin-bottom: .5rem }
  table { font-size: .75rem }
  th, td { padding: .25rem }
  td { white-space: normal; overflow-wrap: normal }
}
)";

std::string escaped(const std::string& text) {
  return replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

/// Without the XML prologue, and without the titles that a browser would show as tooltips.
std::string inline_svg(const Figure& figure, PageLayout layout, const PictureOptions& options) {
  std::string svg = run_gnuplot(gnuplot_script(figure, Device::svg, layout, options));
  svg.erase(0, svg.find("<svg"));
  for (auto at = svg.find("<title>"); at != std::string::npos; at = svg.find("<title>", at)) {
    svg.erase(at, svg.find('>', at + std::string_view("<title>").size()) + 1 - at);
  }
  return svg;
}

std::string table_html(const Table& table, const char* heading) {
  std::string html = fmt::format("<{0}>{1}</{0}>\n<div class=\"table\"><table>\n<thead><tr>",
                                 heading, escaped(table.title));
  for (const std::string& cell : table.rows.front()) html += "<th>" + escaped(cell) + "</th>";
  html += "</tr></thead>\n<tbody>\n";
  for (std::size_t i = 1; i < table.rows.size(); ++i) {
    const Row& row = table.rows[i];
    html += "<tr><th scope=\"row\">" + escaped(row.front()) + "</th>";
    for (std::size_t j = 1; j < row.size(); ++j) html += "<td>" + escaped(row[j]) + "</td>";
    html += "</tr>\n";
    if (table.details.empty()) continue;
    html += fmt::format("<tr><td class=\"detail\" colspan=\"{}\">{}</td></tr>\n", row.size(),
                        escaped(table.details[i - 1]));
  }
  return html + "</tbody></table></div>\n";
}

std::string figures_html(const std::vector<Figure>& figures, const PictureOptions& options) {
  std::string html;
  for (const Figure& figure : figures) {
    html +=
        "<figure class=\"wide\">" + inline_svg(figure, PageLayout::page, options) + "</figure>\n";
    html += "<figure class=\"narrow\">" + inline_svg(figure, PageLayout::narrow, options) +
            "</figure>\n";
  }
  return html;
}

std::string facts_html(const std::vector<Fact>& facts) {
  std::string html = "<dl>\n";
  for (const Fact& fact : facts) {
    if (fact.shown == Shown::on_terminal) continue;
    html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(fact.label), escaped(fact.value));
  }
  return html + "</dl>\n";
}

std::string listing_html(const std::vector<ListedLine>& listing) {
  if (listing.empty()) return "";
  const auto tag = [](const char* opening, char mark) {
    return mark == ' ' ? "" : fmt::format("{}{}>", opening, mark == '~' ? "s" : "mark");
  };
  std::string html =
      "<h2>Output</h2>\n<p><mark>Marked</mark> digits vary. <s>Struck</s> numbers are "
      "timings.</p>\n"
      "<pre class=\"listing\">";
  for (const auto& [number, text, marks, shown] : listing) {
    if (shown == Shown::on_terminal) continue;
    html += fmt::format("<i>{:>5}  </i>", escaped(number));
    char open = ' ';
    std::size_t place = 0;
    for (const char byte : text) {
      const bool starts_code_point = (byte & 0xC0) != 0x80;
      const char mark = !starts_code_point ? open : place < marks.size() ? marks[place++] : ' ';
      if (mark != open) html += tag("</", std::exchange(open, mark)) + tag("<", mark);
      html += escaped({byte});
    }
    html += tag("</", open) + "\n";
  }
  return html + "</pre>\n";
}

std::string source_html(const std::vector<SourceLine>& source) {
  std::string html;
  for (const auto& [number, text, is_marked, shown] : source) {
    if (shown == Shown::on_terminal) continue;
    html += fmt::format("<i>{:>5}  </i>{}\n", number,
                        is_marked ? "<mark>" + escaped(text) + "</mark>" : escaped(text));
  }
  return html.empty() ? "" : "<pre class=\"listing\">" + html + "</pre>\n";
}

std::string section_html(const Section& section, const PictureOptions& options) {
  std::string html = "<h2>" + escaped(section.title) + "</h2>\n";
  for (const std::string& paragraph : section.paragraphs)
    html += "<p>" + escaped(paragraph) + "</p>\n";
  html += source_html(section.source);
  for (const Table& table : section.tables) html += table_html(table, "h3");
  return html + figures_html(section.figures, options) + facts_html(section.facts);
}

}  // namespace

std::string report_html(const Report& report, const PictureOptions& options) {
  const std::string title = printable(options.title.value_or(""));
  const bool is_retitled = title.find_first_not_of(' ') != std::string::npos;
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
      escaped(is_retitled ? title : report.title), kStyle);
  if (is_retitled) html += "<p>" + escaped(report.title) + "</p>\n";
  if (!report.verdict.text.empty())
    html += "<p class=\"verdict\">" + escaped(report.verdict.text) + "</p>\n";
  if (!report.advice_heading.empty()) html += "<p>" + escaped(report.advice_heading) + "</p>\n";
  if (!report.verdict.advice.empty()) html += "<pre>" + escaped(report.verdict.advice) + "</pre>\n";
  if (!report.to_run.empty()) html += "<pre>" + escaped(joined(report.to_run, "\n")) + "</pre>\n";
  for (const std::string& note : report.notes)
    html += "<p class=\"note\">" + escaped(note) + "</p>\n";
  for (const Section& lead : report.leads) html += section_html(lead, options);
  if (!report.facts_title.empty()) html += "<h2>" + escaped(report.facts_title) + "</h2>\n";
  if (report.sections.empty() && report.leads.empty())
    html += figures_html(report.figures, options);
  if (!report.verdict.details.empty() && report.details_shown != Shown::on_terminal)
    html += "<p>" + escaped(report.verdict.details) + "</p>\n";
  html += facts_html(report.facts) + listing_html(report.listing);
  for (const Table& table : report.tables) {
    if (table.shown != Shown::on_terminal) html += table_html(table, "h2");
  }
  for (const Section& section : report.sections) html += section_html(section, options);
  return html + "<h2>To repeat this run</h2>\n<pre>" + escaped(report.command) +
         "</pre>\n</body>\n</html>\n";
}

}  // namespace redscope
