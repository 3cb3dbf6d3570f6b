#include "plots/any_result.hpp"

#include <fmt/core.h>

#include "plots/wording.hpp"

namespace redscope {
namespace {

/// Makes every text of a report printable, so that no kind of result has to think of it.
struct MakePrintable {
  template <class... Parts>
  void all(Parts&... parts) const {
    ((*this)(parts), ...);
  }

  template <class T>
  void operator()(std::vector<T>& items) const {
    for (T& item : items) (*this)(item);
  }

  void operator()(std::string& text) const { text = printable(text); }
  void operator()(Fact& fact) const { all(fact.label, fact.value); }
  void operator()(ListedLine& line) const { all(line.number, line.text); }
  void operator()(Table& table) const { all(table.title, table.rows, table.details); }
  void operator()(Section& s) const {
    all(s.title, s.facts, s.figures, s.paragraphs, s.tables, s.source);
  }
  void operator()(SourceLine& line) const { all(line.text); }
  void operator()(Figure& figure) const { std::visit(*this, figure); }
  void operator()(Histogram& histogram) const { all(histogram.title, histogram.series); }
  void operator()(Series& series) const { all(series.name, series.remark); }
  void operator()(Forest& forest) const { all(forest.title, forest.groups); }
  void operator()(TreeDrawing& tree) const { all(tree.caption); }
  void operator()(FieldMap& map) const { all(map.title); }
  void operator()(Chart& chart) const { all(chart.title, chart.panels); }
  void operator()(Chart::Panel& p) const { all(p.caption, p.x, p.y, p.curves); }
  void operator()(Curve& curve) const { all(curve.name, curve.tag); }
  void operator()(Axis& axis) const { all(axis.label, axis.ticks); }
  void operator()(std::pair<double, std::string>& tick) const { all(tick.second); }
};

}  // namespace

Report finished(Report report, const Result& result) {
  const RunRecord& run = result.run;
  report.command = fmt::format("{} {}", result.program, command_text(run.arguments));
  std::string maker = "redscope " + run.version;
  if (run.ranks > 1) {
    report.command = fmt::format("mpirun -np {} {}", run.ranks, report.command);
    maker += fmt::format(" on {} ranks of {}", run.ranks, run.mpi_library);
  }
  report.facts.push_back({"made by", maker, Shown::on_page});
  MakePrintable().all(report.title, report.leads, report.facts, report.listing, report.tables,
                      report.figures, report.sections, report.notes, report.verdict.text,
                      report.verdict.advice, report.verdict.details, report.to_run, report.data);
  return report;
}

}  // namespace redscope
