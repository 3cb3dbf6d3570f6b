#include "plots/kinds/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <sstream>

#include "analysis/compare/printed_number.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kLinesOnTerminal = 12;  // with their marks, one screen
constexpr std::size_t kLinesOnPage = 10'000;  // a browser shows these at once
constexpr std::size_t kWidestLine = 200;      // bytes of a line that a terminal gets

std::string shown_text(std::string_view raw) {
  return printable(replaced(std::string(raw), "\t", "    "));
}

/// ^ below the digits that order moves, ? below those that change anyway, and ~ below a timing.
std::string marks_of(const VariedNumber& number) {
  std::string marks(number.text.size(), number.varies() ? ' ' : '~');
  if (!number.varies()) return marks;
  const char mark = number.is_moved ? '^' : '?';
  const std::vector<std::size_t> places = significant_places(number.text);
  if (places.empty()) return marks.assign(marks.size(), mark);
  for (std::size_t i = std::min<std::size_t>(number.digits, places.size() - 1); i < places.size();
       ++i)
    marks[places[i]] = mark;
  return marks;
}

struct MarkedLine {
  std::vector<const VariedNumber*> numbers;
  char whole_mark = ' ';
  int digits = INT_MAX;  // the fewest
  std::size_t worst_column = 0;
};

/// Shows the bytes of a line from `from` on, `most` at most.
ListedLine listed(std::string label, std::string_view text, const MarkedLine& marked,
                  std::size_t from, std::size_t most, Shown shown) {
  const std::string_view part = text.substr(std::min(from, text.size()), most);
  ListedLine line{std::move(label), from > 0 ? "…" : "", from > 0 ? " " : "", shown};
  std::size_t done = 0;
  for (const VariedNumber* number : marked.numbers) {
    const std::size_t start = number->column - from;
    if (number->column < from + done || start + number->text.size() > part.size()) continue;
    line.marks.append(text_width(shown_text(part.substr(done, start - done))), ' ') +=
        marks_of(*number);
    done = start + number->text.size();
  }
  line.text += shown_text(part) + (from + part.size() < text.size() ? "…" : "");
  if (marked.whole_mark != ' ') line.marks.assign(text_width(line.text), marked.whole_mark);
  return line;
}

std::map<std::size_t, MarkedLine> marked_lines(const Baseline& found) {
  std::map<std::size_t, MarkedLine> lines;
  for (const VariedNumber& number : found.numbers) {
    if (!number.is_moved && !number.is_noise) continue;
    MarkedLine& line = lines[number.line - 1];
    line.numbers.push_back(&number);
    if (!number.varies() || static_cast<int>(number.digits) >= line.digits) continue;
    line.digits = static_cast<int>(number.digits);
    line.worst_column = number.column;
  }
  for (const ChangingLine& changing : found.changing_lines) {
    if (!changing.line || (changing.is_swapped && changing.is_noise)) continue;
    MarkedLine& line = lines[*changing.line - 1];
    line.whole_mark = changing.is_noise ? '?' : '^';
    line.digits = std::min(line.digits, 1);  // after the numbers that have no digit left
  }
  return lines;
}

}  // namespace

std::string element_name(const VariedData& data, const ElementGap& element) {
  return data.name() + index_text(element.index);
}

void show_errors(const std::string& label, const std::string& errors, Report& report) {
  std::istringstream lines(errors);
  bool is_first = true;
  for (std::string line; std::getline(lines, line); is_first = false)
    report.facts.push_back({is_first ? label : "", shown_text(line)});
}

void describe_comparison(const RerunResult& result, Report& report) {
  if (result.compared && !result.output_names.empty()) {
    const Selection& selection = *result.compared;
    std::string text = some_of(result.output_names);
    if (!selection.match.empty()) text += ", where it holds " + shell_quoted(selection.match);
    if (!selection.number.empty()) text += ", number " + selection.number + " alone";
    if (!selection.ignored.empty())
      text += ", but for what holds " + command_text(selection.ignored);
    if (selection.abs_tol > 0) text += fmt::format(", to within {}", selection.abs_tol);
    report.facts.push_back({"compared", text});
  }
  if (!result.not_compared.empty())
    report.facts.push_back({"not compared", some_of(result.not_compared)});
  if (const auto& failed = result.failed_run) {
    report.facts.push_back({"failed", failed->name});
    show_errors("its errors", failed->errors, report);
  }
  note_uncovered(result.uncovered, report);
  report.notes.insert(report.notes.end(), result.remarks.begin(), result.remarks.end());
}

std::vector<ListedLine> listing_of(const Baseline& found) {
  std::map<std::size_t, MarkedLine> marked = marked_lines(found);
  std::vector<std::size_t> worst;
  for (const auto& [line, marks] : marked) {
    if (marks.digits < INT_MAX) worst.push_back(line);
  }
  // Of equally bad lines the later ones, since results tend to come last.
  std::ranges::sort(worst, {},
                    [&](std::size_t line) { return std::pair(marked[line].digits, ~line); });
  std::vector<ListedLine> lines;
  for (const Shown shown : {Shown::on_terminal, Shown::on_page}) {
    const std::size_t room = shown == Shown::on_page ? kLinesOnPage : kLinesOnTerminal;
    std::vector<std::size_t> chosen(
        worst.begin(), worst.begin() + static_cast<std::ptrdiff_t>(std::min(room, worst.size())));
    for (std::size_t line = 0; found.output.size() <= room && line < found.output.size(); ++line)
      chosen.push_back(line);
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    for (const std::size_t line : chosen) {
      const TextSource& source = source_of(found.sources, line);
      if (line - source.first_line >= source.lines) continue;  // a title between two sources
      const bool is_cut = shown == Shown::on_terminal && found.output[line].size() > kWidestLine;
      const std::size_t column = marked[line].worst_column;
      lines.push_back(listed(replaced(found.place_of(line + 1), "line ", ""), found.output[line],
                             marked[line], is_cut ? column - std::min<std::size_t>(column, 24) : 0,
                             is_cut ? 64 : std::string::npos, shown));
    }
  }
  return lines;
}

FieldMap map_of(const VariedData& data) {
  FieldMap map = map_of(data.shape, data.gap.worst.index, data.gap.relative);
  map.title = fmt::format("Digits that {} keeps", data.name());
  return map;
}

FieldMap map_of(const Shape64& shape, const Shape64& worst, const std::vector<double>& tiles) {
  const Tiling tiling(shape);
  const auto axis_of = [&](const Tiling::Axis& axis) {
    return FieldMap::Side{
        shape.size() < 2 ? "index"
                         : fmt::format("index {} of {}", axis.dimension + 1, shape.size()),
        axis.length, axis.tiles,
        axis.length > 1 && axis.dimension < worst.size() ? worst[axis.dimension] : 0};
  };
  FieldMap map{"", axis_of(tiling.rows), axis_of(tiling.columns), {}};
  for (const double gap : tiles)
    map.digits.push_back(gap == 0 ? NAN : std::min<double>(digits_at(gap), 17));
  return map;
}

}  // namespace redscope
