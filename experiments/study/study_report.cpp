// Sets the figures that Pollard and Norris published beside the recomputed ones.

#include <fmt/core.h>

#include <algorithm>

#include "experiments/study/charts.hpp"
#include "experiments/study/findings.hpp"
#include "experiments/study/tables.hpp"
#include "plots/wording.hpp"

namespace redscope::study {
namespace {

using Measurements = std::vector<MeasuredSum>;

constexpr std::size_t kHeightsOnTerminal = 8;  // chosen, so that the report fits a screen

/// A page has the section. A terminal has its table, and the finding among the verdict's details.
void add_part(Section section, const std::string& finding, Table on_terminal, Report& report) {
  section.paragraphs.push_back(finding);
  report.sections.push_back(std::move(section));
  on_terminal.shown = Shown::on_terminal;
  report.tables.push_back(std::move(on_terminal));
  report.verdict.details = paragraph({report.verdict.details, finding});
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
         {"Published: ROLA is biased, and the worst RORA tree beats Canon. Canon is one draw from "
          "ROLA. A bias belongs to the array: while the running sum stays in one binade, a value's "
          "own low bits decide how it is rounded, in whatever order it comes.",
          rola_finding(one)}});
    if (is_short) continue;
    report.sections.push_back(
        {"FORA against RORA" + data,
         {},
         {families_histogram(one, {"FORA", "RORA"})},
         {"Published: the two are almost the same, so the shape of a tree matters more than the "
          "order of its leaves. That needs values which are in no order to begin with.",
          fora_finding(one)}});
  }
}

/// For a run that has no other picture.
void add_mixed_histograms(const Measurements& measurements, Report& report) {
  for (const MeasuredSum& one : measurements) {
    report.sections.push_back({"ROLA against RORA: " + one.short_name(),
                               {},
                               {families_histogram(one, {"Canon", "RORA", "ROLA"})},
                               {rola_finding(one)}});
  }
}

void add_distributions(Measurements sums, std::uint64_t full_length, Report& report) {
  std::erase_if(sums, [&](const MeasuredSum& sum) { return sum.count() != full_length; });
  if (sums.size() <= 4) return;  // no more than U(0,1) and U(-1,1) from the two generators
  const Table table = distributions_table(sums);
  add_part({"RORA across the distributions",
            {},
            {distributions_chart(sums)},
            {"Published: U(-1,1) is worst, through cancellation. \"Subnormal\" is their name for "
             "random bit patterns with the top two bits cleared. Those lie in [0, 2), few are "
             "subnormal, and we draw them with our generator only."},
            {table}},
           distributions_finding(sums), table, report);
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
                   "best. Here each sum is checked against the exact one as the solver runs. " +
                       cluster_finding(cluster)},
                  {published}};
  if (!is_full) section.paragraphs.emplace_back("--full solves on the published mesh.");
  section.tables.insert(section.tables.end(), recomputed.tables.begin(), recomputed.tables.end());
  report.sections.push_back(std::move(section));
  report.facts.push_back({"CG", recomputed.verdict.text, Shown::on_terminal});
}

/// The main result, or else that of the one part that has run.
void add_opening(const StudyResult& result, Report& report) {
  Verdict& verdict = report.verdict;
  verdict.text = shape_finding(result.measurements);
  if (verdict.text.empty() && !result.sizes.empty())
    verdict.text = shape_finding({result.sizes.back()});
  if (verdict.text.empty()) std::swap(verdict.text, verdict.details);
  if (verdict.text.empty() && !result.measurements.empty())
    verdict.text = rola_finding(result.measurements[0]);
  if (verdict.text.empty() && result.cluster) verdict.text = verdict_of(*result.cluster).text;
  if (verdict.text.empty()) verdict.text = "Nothing was measured.";
}

/// Each part has arrays and trees of its own.
std::vector<Fact> data_facts(const StudyResult& result) {
  std::vector<Fact> facts;
  if (!result.measurements.empty()) {
    facts = {
        {"sums", fmt::format("{} of each family on {} values (published: 50,000 on 2,000,000)",
                             counted(result.trials, "tree"), counted(result.count))},
        {"data", "their generator of 65,536 values (\"theirs\"), and full precision (\"53-bit\")"}};
  }
  if (const auto& heights = result.by_height) {
    facts.push_back({"heights", fmt::format("{} on {} values of their {}",
                                            counted(heights->trials, "RORA tree"),
                                            counted(heights->count), heights->label)});
  }
  if (!result.sizes.empty()) {
    facts.push_back({"sizes", fmt::format("{} of each family on each array of {}, {}",
                                          counted(result.trials, "tree"), result.sizes[0].label,
                                          result.sizes[0].generator())});
  }
  return facts;
}

}  // namespace

Report report_of(const StudyResult& result) {
  const Measurements& all = result.measurements;
  Report report;
  report.is_verdict_first = true;
  report.details_shown = Shown::on_terminal;
  report.title =
      "Pollard and Norris (2020), \"A Statistical Analysis of Error in MPI Reduction Operations\", "
      "recomputed";
  report.facts = data_facts(result);
  report.facts.push_back({"time", brief(result.seconds) + " s"});
  report.facts.push_back(
      {"95%", result.repeats > 1
                  ? fmt::format(
                        "intervals are over {} seeds, and histograms and formulas are the first's; "
                        "their generator's array is the same for all",
                        result.repeats)
                  : "intervals are over the trees of one array; --repeats draws more arrays"});
  report.verdict = verdict_of(result);
  const std::vector<Section> published = published_sections(all);
  for (const Section& section : published) {
    report.tables.push_back(section.tables[0]);
    report.tables.back().shown = Shown::on_terminal;
  }
  if (result.parts.empty() || std::ranges::count(result.parts, "positive") > 0)
    add_histograms(all, result.count, report);
  add_distributions(all, result.count, report);
  if (const auto& heights = result.by_height) {
    add_part({"Error against tree height",
              {},
              {height_chart(*heights)},
              {},
              {height_table(*heights, SIZE_MAX)}},
             height_finding(*heights), height_table(*heights, kHeightsOnTerminal), report);
  }
  if (!result.sizes.empty()) {
    const Table table = size_table(result.sizes);
    add_part({"Error against the number of values", {}, {size_chart(result.sizes)}, {}, {table}},
             size_finding(result.sizes), table, report);
  }
  if (report.sections.empty()) add_mixed_histograms(all, report);
  report.sections.insert(report.sections.end(), published.begin(), published.end());
  report.data = study_data(result);
  if (result.cluster) add_cluster(*result.cluster, result.is_full, report);
  add_opening(result, report);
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
  return report;
}

}  // namespace redscope::study
