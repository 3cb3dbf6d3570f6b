#include <algorithm>

#include "plots/palette.hpp"
#include "plots/text/text.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kScreenLines = 24;  // a standard terminal
constexpr std::size_t kGap = 2;           // spaces between columns
constexpr std::size_t kWidestGap = 5;     // where there is room to spare; chosen by eye
constexpr std::string_view kBold = "1";

std::string padding(const std::string& text, std::size_t width) {
  return repeated(" ", width - text_width(text));
}

/// `text` wrapped beside `label`.
void add_hanging(Lines& lines, std::string label, const std::string& text, const Screen& screen) {
  const std::size_t indent = text_width(label);
  for (const std::string& line : wrapped(text, std::max(screen.columns, indent + 20) - indent)) {
    lines.push_back(label + line);
    label.assign(indent, ' ');
  }
}

void add_bold(Lines& lines, const std::string& text, const Screen& screen) {
  for (const std::string& line : wrapped(text, screen.columns))
    lines.push_back(screen.styled(line, kBold));
}

/// The leads' labels line up with the report's own.
std::size_t label_width(const Report& report) {
  std::size_t width = 0;
  const auto widen = [&](const std::vector<Fact>& facts) {
    for (const Fact& fact : facts) {
      if (fact.shown != Shown::on_page) width = std::max(width, text_width(fact.label));
    }
  };
  widen(report.facts);
  for (const Section& lead : report.leads) {
    if (lead.shown != Shown::on_page) widen(lead.facts);
  }
  return width + kGap;
}

void add_facts(Lines& lines, const std::vector<Fact>& facts, std::size_t width,
               const Screen& screen) {
  for (const Fact& fact : facts) {
    if (fact.shown != Shown::on_page)
      add_hanging(lines, fact.label + padding(fact.label, width), fact.value, screen);
  }
}

void add_source(Lines& lines, const std::vector<SourceLine>& source, const Screen& screen) {
  const std::size_t before = lines.size();
  for (const SourceLine& line : source) {
    if (line.shown != Shown::on_page)
      add_hanging(lines, "  " + std::to_string(line.number) + " │ ", line.text, screen);
  }
  if (lines.size() > before) lines.emplace_back();
}

Lines heading(const Report& report, const Screen& screen) {
  Lines lines;
  add_bold(lines, report.title, screen);
  if (report.is_verdict_first) {
    add_bold(lines, report.verdict.text, screen);
    lines.emplace_back();
  }
  const std::size_t width = label_width(report);
  for (const Section& lead : report.leads) {
    if (lead.shown == Shown::on_page) continue;
    add_source(lines, lead.source, screen);
    add_facts(lines, lead.facts, width, screen);
    lines.emplace_back();
  }
  add_facts(lines, report.facts, width, screen);
  return lines;
}

/// Columns that do not fit go on below, beside the row names again.
void add_table(std::vector<Lines>& blocks, const Table& table, const Screen& screen) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const Row& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], text_width(row[i]));
  }
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    std::size_t used = widths[0];
    do {
      used += kGap + widths[end++];
    } while (end < widths.size() && used + kGap + widths[end] <= screen.columns);
    const std::size_t spare = std::max(screen.columns, used) - used;
    const std::size_t gap = std::min(kGap + spare / (end - first), kWidestGap);
    Lines& lines = blocks.emplace_back();
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
      const Row& row = table.rows[at];
      std::string line = row[0] + padding(row[0], widths[0]);
      for (std::size_t i = first; i < end; ++i) line += padding(row[i], gap + widths[i]) + row[i];
      line.erase(line.find_last_not_of(' ') + 1);
      lines.push_back(lines.empty() ? screen.styled(line, kBold) : line);
      if (at > 0 && first == 1 && !table.details.empty())
        add_hanging(lines, "  ", table.details[at - 1], screen);
    }
  }
}

/// Long lines stay whole, so that their marks stay below them.
Lines listing(const Report& report, const Screen& screen) {
  Lines lines;
  std::size_t width = 0;
  for (const ListedLine& line : report.listing) {
    if (line.shown != Shown::on_page) width = std::max(width, text_width(line.number));
  }
  for (const auto& [number, text, marks, shown] : report.listing) {
    if (shown == Shown::on_page) continue;
    lines.push_back(padding(number, width) + number + " │ " + text);
    if (marks.find_first_not_of(' ') != std::string::npos) {
      lines.push_back(repeated(" ", width) + " │ " + screen.styled(marks, palette(5).ansi));
    }
  }
  return lines;
}

Lines ending(const Report& report, const Screen& screen) {
  Lines lines;
  if (report.details_shown != Shown::on_page)
    add_hanging(lines, "", report.verdict.details, screen);
  for (const std::string& note : report.notes) add_hanging(lines, "Note: ", note, screen);
  add_bold(lines, report.is_verdict_first ? report.advice_heading : report.verdict.text, screen);
  if (!report.verdict.advice.empty()) lines.push_back("  " + report.verdict.advice);
  for (const std::string& command : report.to_run) lines.push_back("  " + command);
  return lines;
}

Lines report_lines(const Report& report, const Screen& screen) {
  std::vector<Lines> blocks{heading(report, screen), listing(report, screen)};
  for (const Table& table : report.tables) {
    if (table.shown != Shown::on_page) add_table(blocks, table, screen);
  }
  if (report.figures_on_terminal) {
    for (const Figure& figure : report.figures) {
      blocks.push_back(std::visit([&](const auto& f) { return figure_lines(f, screen); }, figure));
    }
  }
  blocks.push_back(ending(report, screen));
  Lines lines;
  for (const Lines& block : blocks) {
    if (!lines.empty() && !lines.back().empty() && !block.empty()) lines.emplace_back();
    lines.insert(lines.end(), block.begin(), block.end());
  }
  if (lines.back().empty()) lines.pop_back();
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

}  // namespace

std::string report_text(const Report& report, Screen screen) {
  screen.roomy = true;
  Lines lines = report_lines(report, screen);
  screen.roomy = false;
  if (lines.size() > kScreenLines) lines = report_lines(report, screen);
  return joined(lines, "\n") + "\n";
}

}  // namespace redscope
