#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plots/figure.hpp"
#include "support/verdict.hpp"

namespace redscope {

/// Where a part of a report appears. A terminal has one screen; a page has room for everything.
enum class Shown { everywhere, on_terminal, on_page };

struct Fact {
  std::string label;
  std::string value;
  Shown shown = Shown::everywhere;
};

using Row = std::vector<std::string>;

/// The first row is the header and the first column names the rows. All rows are equally long.
struct Table {
  std::string title;
  std::vector<Row> rows;
  Shown shown = Shown::everywhere;
  std::vector<std::string> details = {};  ///< if any, a text to go below each row but the header
};

/// A line of someone else's text. `marks` has, for each code point, '^' where order moves it, '?'
/// where it changes anyway, '~' in a timing, and else a space.
struct ListedLine {
  std::string number;
  std::string text;
  std::string marks;
  Shown shown = Shown::everywhere;
};

/// A line of the user's program.
struct SourceLine {
  std::uint64_t number = 0;
  std::string text;
  bool is_marked = false;
  Shown shown = Shown::everywhere;
};

/// More on one thing. It is for a page alone, unless it is one of a report's `leads`.
struct Section {
  std::string title;
  std::vector<Fact> facts;
  std::vector<Figure> figures = {};
  std::vector<std::string> paragraphs = {};
  std::vector<Table> tables = {};
  std::vector<SourceLine> source = {};
  Shown shown = Shown::everywhere;  ///< of a lead
};

/// What there is to say about a result, in no particular medium. Once it is `finished`, no
/// string holds a control character; each renderer escapes whatever else its medium would
/// interpret.
struct Report {
  std::string title;
  std::vector<Section> leads;  ///< before all else; a terminal shows their source and facts
  std::string facts_title;     ///< on a page, to part `facts` from those
  std::vector<Fact> facts;
  std::vector<ListedLine> listing;
  std::vector<Table> tables;
  std::vector<Figure> figures;
  bool figures_on_terminal = true;
  std::vector<Section> sections;  ///< with these, a page leaves `figures` to the pictures
  std::vector<std::string> notes;
  Verdict verdict;
  bool is_verdict_first = false;            ///< on a terminal, where it otherwise comes last
  Shown details_shown = Shown::everywhere;  ///< of the verdict
  std::string advice_heading;               ///< stands before the advice if the verdict does not
  std::vector<std::string> to_run;          ///< commands that follow the advice
  std::string command;                      ///< repeats the run in a shell
  std::vector<Row> data;  ///< for CSV: a header, then rows whose numbers round-trip
};

}  // namespace redscope
