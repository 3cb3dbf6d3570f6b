// Sets the figures that Pollard and Norris published beside the recomputed ones.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "experiments/study/charts.hpp"
#include "plots/wording.hpp"

namespace redscope::study {
namespace {

using Measurements = std::vector<MeasuredSum>;

constexpr std::array kTableRows{"RORA mean", "RORA max",       "ROLA mean",
                                "Canon",     "\"Analytical\"", "\"Robertazzi\""};

struct PublishedTable {
  const char* label;
  std::array<const char*, kTableRows.size()> figures;
  std::array<const char*, 3> explanations;
};

constexpr std::array kPublished{
    PublishedTable{"U(0,1)",
                   {"6.702e-16", "4.073e-15", "1.282e-14", "1.062e-14", "1.776e-08", "6.848e-16"},
                   {"The study gives this table's size as 2,000,000, but its four measurements are "
                    "those of 100,000 values: Canon matches there in every digit. Sampled figures "
                    "vary with the trees drawn, and the largest error grows with their number.",
                    "Their \"Robertazzi\" is no relative error. It is the mean square absolute "
                    "error μ²n³σ²/3 at n = 2,000,000 with σ² = u²/12, and lies near the RORA "
                    "figure by chance. Its root over the sum, 2.6e-14, estimates ROLA at that "
                    "size. The last row does the same with σ² = 0.18u².",
                    "We cannot derive their \"Analytical\" figure. The row applies the formula "
                    "that gives the one for U(-1,1)."}},
    PublishedTable{
        "U(-1,1)",
        {"2.104e-14", "4.824e-14", "8.358e-12", "6.124e-12", "7.951e-07", ""},
        {"These measurements are for 2,000,000 values, and Canon matches there in every digit.",
         "Their generator has only 65,536 values, whose low bits line up, so the roundings do not "
         "average out. Full-precision data has far smaller errors, above all for ROLA.",
         "Their \"Analytical\" is Wilkinson's bound with n·max|x| in place of Σ|x|, so about twice "
         "the bound itself."}}};

/// In the order of kTableRows, with Wilkinson's bound and our estimate for ROLA below.
Row recomputed_column(const MeasuredSum& sum) {
  const auto scientific = [](std::optional<double> figure, double unit = 1) {
    return figure ? fmt::format("{:.3e}", *figure / unit) : "";
  };
  const auto relative = [&](Family family, double RelativeErrors::*figure) {
    const auto found = std::ranges::find(sum.relative, name(family), &RelativeErrors::family);
    return found == sum.relative.end() ? "" : scientific(*found.*figure);
  };
  return {fmt::format("{} {}", sum.has_their_generator ? "theirs" : "53-bit",
                      replaced(fmt::format("{:.0e}", static_cast<double>(sum.count())), "+0", "")),
          relative(Family::rora, &RelativeErrors::mean),
          relative(Family::rora, &RelativeErrors::largest),
          relative(Family::rola, &RelativeErrors::mean),
          relative(Family::canon, &RelativeErrors::mean),
          scientific(sum.their_analytical),
          scientific(sum.their_robertazzi),
          scientific(sum.sample.bounds->wilkinson, sum.magnitude()),
          scientific(sum.sample.robertazzi_rms, sum.magnitude())};
}

Table comparison_table(const PublishedTable& published, const Measurements& measurements) {
  Table table{"Relative errors, by data and number of values", {{published.label, "published"}}};
  for (std::size_t i = 0; i < kTableRows.size(); ++i)
    table.rows.push_back({kTableRows[i], published.figures[i]});
  table.rows.push_back({"Wilkinson", ""});
  table.rows.push_back({"ROLA estimate", ""});
  for (const MeasuredSum& measurement : measurements) {
    const Row column = recomputed_column(measurement);
    for (std::size_t i = 0; i < column.size(); ++i) table.rows[i].push_back(column[i]);
  }
  std::erase_if(table.rows, [](const Row& row) { return row[1].empty() && row.back().empty(); });
  return table;
}

template <class Keep>
Measurements filtered(Measurements measurements, Keep keep) {
  std::erase_if(measurements, [&](const MeasuredSum& one) { return !keep(one); });
  return measurements;
}

void add_histograms(const Measurements& measurements, std::uint64_t full_length, Report& report) {
  for (const MeasuredSum& one : measurements) {
    const bool is_short = one.count() < full_length;
    if (one.label != "U(0,1)" || (is_short && !one.has_their_generator)) continue;
    const std::string data =
        fmt::format(": {}, {}", counted(one.count(), "value"), one.generator());
    report.sections.push_back(
        {"ROLA against RORA" + data,
         {},
         {families_histogram(one, {"Canon", "RORA", "ROLA"})},
         {is_short ? "This is the size that the published figures fit. The bias belongs to the "
                     "array: while the running sum stays in one binade, a value's own low bits "
                     "decide how it is rounded, in whatever order it comes."
                   : "Published: ROLA is biased, and the worst RORA tree beats Canon. Canon is one "
                     "draw from ROLA, and how large the bias is depends on the array."}});
    if (is_short) continue;
    report.sections.push_back(
        {"FORA against RORA" + data,
         {},
         {families_histogram(one, {"FORA", "RORA"})},
         {"Published: the two are almost the same, so the shape of a tree matters more than the "
          "order of its leaves. That needs values which are in no order to begin with."}});
  }
}

void add_cluster(const cg::ClusterResult& cluster, bool is_full, Report& report) {
  const Report recomputed = report_of(cluster);
  const Table published{"Published, for 9,216 elements",
                        {{"algorithms", "final residual"},
                         {"\"best\" (smp_rsag)", "1.616306278792575e-08"},
                         {"default", "1.4082603491982575e-07"},
                         {"other", "1.4082603491982618e-07"},
                         {"worst", "1.4082603491982647e-07"}}};
  Section section{"Conjugate gradients under SimGrid's allreduce algorithms",
                  recomputed.facts,
                  recomputed.figures,
                  {recomputed.title + ". " + recomputed.verdict.text,
                   "The study found four residuals under 16 algorithms, and ranked the smallest "
                   "best. Here each sum is checked against the exact one as the solver runs. "
                   "smp_rsag does not compute the sum of a single number, so that residual comes "
                   "from a defect and not from a better order."},
                  {published}};
  if (!is_full) section.paragraphs.emplace_back("--full solves on the published mesh.");
  section.tables.insert(section.tables.end(), recomputed.tables.begin(), recomputed.tables.end());
  report.sections.push_back(std::move(section));
  report.facts.push_back({"CG", recomputed.verdict.text, Shown::on_terminal});
}

}  // namespace

Report report_of(const StudyResult& result) {
  const Measurements& all = result.measurements;
  const Measurements of_full_length =
      filtered(all, [&](const auto& one) { return one.count() == result.count; });
  Report report;
  report.title =
      "Pollard and Norris (2020), \"A Statistical Analysis of Error in MPI Reduction Operations\", "
      "recomputed";
  report.facts = {
      {"size", fmt::format("{} of each family on {} values (published: 50,000 on 2,000,000)",
                           counted(result.trials, "tree"), counted(result.count))},
      {"data", "their generator of 65,536 values (\"theirs\"), and full precision (\"53-bit\")"},
      {"time", brief(result.seconds) + " s"}};
  add_histograms(all, result.count, report);
  if (of_full_length.size() > 4) {  // more than U(0,1) and U(-1,1) from the two generators
    report.sections.push_back(
        {"RORA across the distributions",
         {},
         {distributions_chart(of_full_length)},
         {"Published: U(-1,1) is worst, through cancellation. U(-1000,1000) cancels as much, but "
          "its low bits differ. \"Subnormal\" is their name for random bit patterns with the top "
          "two bits cleared. Those lie in [0, 2), few are subnormal, and we draw them with our "
          "generator only."}});
  }
  if (result.by_height) {
    report.sections.push_back(
        {"Error against tree height",
         {},
         {height_chart(*result.by_height)},
         {"The bound grows in proportion to the height, and the error far more slowly."}});
  }
  if (!result.sizes.empty()) {
    report.sections.push_back({"Error against the number of values",
                               {},
                               {size_chart(result.sizes)},
                               {"The bound grows as n, ROLA's error as √n, and that of a random "
                                "shape as the fourth root."}});
  }
  report.data = {{"distribution", "data", "count", "family", "mean_relative", "max_relative"}};
  for (const PublishedTable& published : kPublished) {
    const Measurements columns =
        filtered(all, [&](const auto& one) { return one.label == published.label; });
    if (columns.empty()) continue;
    report.tables.push_back(comparison_table(published, columns));
    report.sections.push_back({fmt::format("The table for {}", published.label),
                               {},
                               {},
                               {published.explanations.begin(), published.explanations.end()},
                               {report.tables.back()}});
    report.tables.back().shown = Shown::on_terminal;
  }
  for (const MeasuredSum& one : all) {
    for (const auto& [family, mean, largest] : one.relative) {
      report.data.push_back({one.label, one.generator(), std::to_string(one.count()), family,
                             fmt::format("{}", mean), fmt::format("{}", largest)});
    }
  }
  if (result.cluster) add_cluster(*result.cluster, result.is_full, report);
  if (result.no_cluster) {
    report.notes.push_back("The CG comparison is not covered: " + *result.no_cluster + ".");
  }
  if (result.interrupted) {
    report.notes.emplace_back("Ctrl-C ended the run early; what is not shown is not covered.");
  }
  for (const Section& section : report.sections) {
    report.figures.insert(report.figures.end(), section.figures.begin(), section.figures.end());
  }
  report.figures_on_terminal = false;
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::study
